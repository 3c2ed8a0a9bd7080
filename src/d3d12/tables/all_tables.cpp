#include "d3d12/tables/all_tables.h"

#include "d3d12/interpret/marker_text.h"
#include "d3d12/plan/stall.h"
#include "d3d12/shader/read_module.h"
#include "d3d12/stored/step_limits.h"
#include "d3d12/tables/seal.h"

namespace fp {

namespace {

EventCall event_call(const Action& action) {
  const bool has_text =
      action.kind == ActionKind::BeginMarker || action.kind == ActionKind::SetMarker;
  return {api::call_name(action.call.id), api::arguments_json(action.call.bytes), action.kind,
          has_text ? marker_text(action.marker_metadata, action.marker_data) : "",
          action.is_setting};
}

EventCall execute_call(const steps::Submission& submission) {
  std::vector<ID3D12CommandList*> lists;
  lists.reserve(submission.lists.size());
  for (const steps::List& list : submission.lists)
    lists.push_back(api::pointer_for<ID3D12CommandList>(list.id));
  ByteWriter call;
  api::encode(call, api::queue::ExecuteCommandLists{static_cast<UINT>(lists.size()), lists.data()});
  return {"ExecuteCommandLists", api::arguments_json(call.view())};
}

StallTable::Events events_around_stall(ByteView stored, int64_t first_event, uint32_t finished) {
  const auto submission = unpacked<steps::Submission>(stored);
  const std::vector<int64_t> events = events_of(submission, first_event);
  const auto [last, first] = around_stall(submission, finished);
  return {last ? events[last->number] : 0, first ? events[first->number] : 0};
}

}  // namespace

const ApiTables kDirect3dTables{.api = "d3d12",
                                .upgraded = steps::upgraded,
                                .make = [](FrameWriter& file) -> std::unique_ptr<StepTables> {
                                  return std::make_unique<AllTables>(file);
                                }};

AllTables::AllTables(FrameWriter& file)
    : StepTables(file, disassembly_of, events_around_stall),
      pipelines_(file, shaders_),
      objects_(pipelines_),
      read_(file, objects_),
      draws_(file, objects_, read_) {}

void AllTables::take(const auto& body) {
  if constexpr (requires { objects_.add(body); }) objects_.add(body);
}

void AllTables::take(const steps::Shader& shader) { pipelines_.add(shader); }

void AllTables::take(const steps::Resource& resource) {
  const ResourceInfo& info = resource.info;
  plans_.add(info);
  objects_.add(resource);
  if (info.heap != ObjectId::None)
    file_.append("OR IGNORE INTO placements", info.id, info.heap, info.heap_offset,
                 info.heap_bytes);
}

void AllTables::take(const steps::DescriptorHeap& heap) {
  objects_.add(heap);
  descriptors_.add(heap);
}

void AllTables::take(const steps::Descriptors& descriptors) {
  objects_.add(descriptors);
  descriptors_.add(descriptors, next_event().event);
}

void AllTables::take(const steps::Created& created) {
  pipelines_.add(created);
  objects_.add(created);
  descriptors_.add_root_signature(created.id);
}

void AllTables::take(const steps::Exported& exported) {
  pipelines_.add(exported);
  objects_.add(exported);
}

void AllTables::take(const steps::OpenMarkers& open) {
  std::vector<std::pair<std::string, MarkerPlace>> all;
  all.reserve(open.markers.size());
  for (const auto& [on_queue, metadata, data] : open.markers)
    all.emplace_back(marker_text(metadata, data),
                     on_queue ? MarkerPlace::Queue : MarkerPlace::List);
  events_.set_open_markers(open.queue, all);
}

void AllTables::take(const steps::Messages& messages) {
  constexpr std::array<std::string_view, 3> kSeverities{"corruption", "error", "warning"};
  for (const auto& [call, severity, number, said] : messages.all) {
    file_.insert("INTO messages", call < places_.size() ? places_[call].event : execute_,
                 kSeverities[std::min<size_t>(severity, kSeverities.size() - 1)], number,
                 std::string_view(said));
  }
}

void AllTables::take(const steps::Contents& contents) {
  plans_.add(contents.plan, std::array{next_event()});
}

void AllTables::take(const steps::Structure& structure) {
  plans_.add(structure.plan, std::array{next_event()});
}

void AllTables::take(const steps::Submission& submission) {
  add_work(submission.queue);
  const ObjectId queue = submission.queue;
  objects_.use_queue(queue);
  events_.begin_submission(queue, execute_call(submission));
  draws_.start_submission(submission.plan, copies_.passes() + 1);
  execute_ = events_.events();
  places_.clear();
  interpret(
      tapes_of(submission), objects_,
      [&](const Action& action) {
        places_.resize(action.number, {events_.events()});
        draws_.add(places_.emplace_back(events_.add(queue, event_call(action))).event, action);
        descriptors_.add(events_.events(), action);
      },
      &descriptors_);
  draws_.end_submission(events_.events());
  events_.end_submission(queue, queue_type_name(objects_.queue_type(queue)),
                         submission.lists.size());
  plans_.add(submission.plan, places_);
}

void AllTables::take(const steps::QueueCall& call) {
  add_work(call.queue);
  interpret_one(call.call,
                [&](const Action& action) { events_.add(call.queue, event_call(action)); });
}

void AllTables::take(const steps::Present& present) {
  add_work(present.queue);
  plans_.add(present.plan, std::array{events_.add_present(present.queue, present.back_buffer)});
}

bool AllTables::add_own(const StoredStep& step, bool may_wait) {
  check_limits(steps::known_kind(step.kind), step.bytes);
  bool is_taken = false;
  steps::visit(step.kind, step.bytes, [&]<class Typed>(const Typed& body) {
    if constexpr (std::is_same_v<Typed, steps::Submission>) {
      read_.use(body.plan);
      if (may_wait && read_.waits()) return;
    }
    take(body);
    is_taken = true;
  });
  return is_taken;
}

}  // namespace fp
