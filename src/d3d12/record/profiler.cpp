#include "d3d12/record/profiler.h"

#include <cmath>

#include "base/error.h"
#include "d3d12/record/live_host.h"
#include "d3d12/record/own_objects.h"
#include "d3d12/record/ran_on.h"

namespace fp::record {
namespace {

// Null for a stage that these statistics lack.
UINT64 D3D12_QUERY_DATA_PIPELINE_STATISTICS::* counter_of(Stage stage) {
  using Counters = D3D12_QUERY_DATA_PIPELINE_STATISTICS;
  switch (stage) {
    case Stage::Compute: return &Counters::CSInvocations;
    case Stage::Pixel: return &Counters::PSInvocations;
    case Stage::Geometry: return &Counters::GSInvocations;
    case Stage::Domain: return &Counters::DSInvocations;
    case Stage::Vertex: return &Counters::VSInvocations;
    default: return nullptr;
  }
}

// Wine's runtime hands both to Vulkan, which allows only one at a time.
bool has_open_statistics(const Action& action) {
  return std::ranges::any_of(action.scope.queries, [](const Queries& each) {
    return each.type == D3D12_QUERY_TYPE_PIPELINE_STATISTICS ||
           each.type == D3D12_QUERY_TYPE_PIPELINE_STATISTICS1;
  });
}

// At the start of a query of all statistics, Mesa 25's lavapipe takes the pushed constants for the
// pipelines that are bound, and Wine's runtime has yet to bind the new one. So it crashes if there
// has been no compute pipeline, and may otherwise lose constants.
bool takes_constants_early(Object& device) {
  return device.as<Device>()->adapter.contains("llvmpipe");
}

void set_constants_again(ID3D12GraphicsCommandList* list, const Action& action) {
  for (const RootArgument& each : action.root().arguments) {
    if (each.type != D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS) continue;
    action.kind == ActionKind::Draw
        ? list->SetGraphicsRoot32BitConstant(each.parameter, each.value, each.word)
        : list->SetComputeRoot32BitConstant(each.parameter, each.value, each.word);
  }
}

}  // namespace

void SubmissionTimer::before(ID3D12GraphicsCommandList* list, const Action& action) {
  while (!coming_.empty() && coming_.front().number < action.number) coming_.pop_front();
  if (coming_.empty() || coming_.front().number != action.number) return;
  Call& call = timed_.emplace_back(coming_.front());
  coming_.pop_front();
  call.counts = queries_->begin(list, call.counts);
  if (call.counts && sets_constants_) set_constants_again(list, action);
  is_timing_ = true;
}

void SubmissionTimer::after(ID3D12GraphicsCommandList* list) {
  if (std::exchange(is_timing_, false)) queries_->end(list, timed_.back().counts);
}

std::function<void()> SubmissionTimer::finish(Batch& batch) {
  batch.kept.push_back(shared_from_this());
  if (batch.bare || timed_.empty()) return [] {};
  batch.lists.push_back(queries_->resolving_list());
  return [timer = shared_from_this()] { timer->report(); };
}

void SubmissionTimer::report() {
  const std::vector<uint64_t> ticks = queries_->ticks();
  const auto statistics = queries_->statistics();
  spares_->give_back(std::move(queries_));
  live::TimedSubmission found{.frame = frame_};
  size_t counted = 0;
  for (size_t i = 0; i < timed_.size(); ++i) {
    const auto& [number, shader, counts] = timed_[i];
    const auto invocations =
        counts ? std::optional(statistics[counted++].*counter_of(shader.stage)) : std::nullopt;
    if (ticks[2 * i + 1] == 0) {
      messages_->send_once(live::NotTimed{"calls are left out whose timestamps stayed 0"});
      continue;
    }
    const auto elapsed = static_cast<double>(static_cast<int64_t>(ticks[2 * i + 1] - ticks[2 * i]));
    found.add_call(shader, std::llround(elapsed * 1e9 / static_cast<double>(frequency_)),
                   invocations);
  }
  messages_->send(found);
}

std::shared_ptr<SubmissionTimer> Profiler::timer_for(const ObjectPtr& queue,
                                                     const std::vector<SubmittedList>& lists,
                                                     uint64_t frame) try {
  const D3D12_COMMAND_LIST_TYPE type = queue->as<Queue>()->desc.Type;
  if (type != D3D12_COMMAND_LIST_TYPE_DIRECT && type != D3D12_COMMAND_LIST_TYPE_COMPUTE)
    return nullptr;
  if (!std::ranges::all_of(lists, is_playable))
    messages_.send_once(live::NotTimed{text("the profile leaves out {}", kUntapedWork)});
  if (!std::ranges::all_of(lists, is_taped)) return nullptr;

  auto timer = std::make_shared<SubmissionTimer>();
  work_.forget_the_dead();
  Object& device = *queue->device;
  bool may_count = false;
  interpret(tapes_of(lists), work_, [&](const Action& action) {
    if (action.starts_list) may_count = !takes_constants_early(device);
    if (!action.runs_shaders()) return;
    const live::MainShader shader =
        live::main_shader_of(action.kind == ActionKind::Draw, work_.shaders_of(action));
    timer->coming_.push_back(
        {.number = action.number,
         .shader = shader,
         .counts = may_count && counter_of(shader.stage) && !has_open_statistics(action)});
    may_count |= shader.stage == Stage::Compute && !action.counts.is_zero();
  });
  if (timer->coming_.empty()) return nullptr;
  if (FAILED(queue->real_as<ID3D12CommandQueue>()->GetTimestampFrequency(&timer->frequency_)) ||
      timer->frequency_ == 0)
    runtime_failed("a queue has no timestamps");

  auto& spares = spares_[device.id];
  if (!spares) {
    spares = std::make_shared<live::SpareQueries<CallQueries>>();
    messages_.send_once(noted_adapter(device.as<Device>()->adapter));
  }
  const auto calls = static_cast<uint32_t>(timer->coming_.size());
  timer->queries_ = spares->take([&](const CallQueries& each) { return each.serves(type, calls); });
  if (!timer->queries_)
    timer->queries_ = std::make_unique<CallQueries>(gpu_of(device), type, calls);
  timer->queries_->clear();
  timer->messages_ = &messages_;
  timer->spares_ = spares;
  timer->frame_ = frame;
  timer->sets_constants_ = takes_constants_early(device);
  return timer;
} catch (const std::exception& error) {
  messages_.report_fault(error.what(), /*has_rules=*/false);
  return nullptr;
}

}  // namespace fp::record
