#include "vulkan/record/snapshots.h"

#include "base/error.h"
#include "base/log.h"
#include "vulkan/plan/dispatch_inputs.h"
#include "vulkan/player/timestamps.h"

namespace fp::vk {
namespace {

// A command buffer with only the dispatch, and the calls that set its state.
Bytes excerpt_of(const Snapshots::Site& site) {
  ByteWriter out;
  api::Namer namer;
  const VkCommandBufferBeginInfo begin{kTagOf<VkCommandBufferBeginInfo>};
  api::encode(out, call::BeginCommandBuffer{&begin}, namer);
  for (const uint32_t call : binding_calls(site.dispatch)) out.put_bytes(site.calls[call]);
  if (const uint32_t predicate = site.dispatch.state.scope.predicate.by; predicate == kNoCall) {
    out.put_bytes(site.dispatch.call.bytes);
  } else {
    out.put_bytes(site.calls[predicate]);
    out.put_bytes(site.dispatch.call.bytes);
    api::encode(out, call::CmdEndConditionalRenderingEXT{}, namer);
  }
  api::encode(out, call::EndCommandBuffer{}, namer);
  return out.copy();
}

// Each input is both a checkpoint and the contents that a replay starts from.
void add_both(SpoolChunks& out, const Batch::Read& read) {
  steps::Data data{.copy = read.copy.id, .failure = read.failure};
  if (read.failure.empty())
    Batch::show(read, [&](ByteView bytes) { data.blob = out.add_blob(bytes); });
  if (read.failure.empty()) record::add_step(out, data);
  data.checkpoint = true;
  record::add_step(out, data);
}

}  // namespace

std::optional<Hash> Snapshots::chosen_shader(const Action& dispatch) {
  const Shader* const shader =
      dispatch.pipeline() ? dispatch.pipeline()->shader(Stage::Compute) : nullptr;
  return shader && shelf_.is_chosen(shader->code->hash) ? std::optional(shader->code->hash)
                                                        : std::nullopt;
}

bool Snapshots::wants_any(ByteView calls, Objects& objects) {
  bool any = false;
  interpret(calls, objects, [&](const Action& action) {
    any |= action.kind == ActionKind::Dispatch && chosen_shader(action);
  });
  if (any && !journal_) {
    ended_ = true;
    journal_.emplace(shelf_.spool_path());
    ended_ = false;
  }
  return any;
}

void Snapshots::before(const Site& site, Player& player) {
  const std::optional<Hash> shader = ended() ? std::nullopt : chosen_shader(site.dispatch);
  if (!shader) return;
  const steps::Snapshot mark{*shelf_.next_number(), presents_ + 1, site.work.number, *shader};
  const bool can_split = player.can_split();
  if (can_split) player.split();
  try {
    take(site, mark, can_split);
    const uint32_t bits = site.work.queue->timestamp_bits;
    if (bits == 0) return;
    const Gpu& gpu = player.batch().gpu();
    const Owned<VkQueryPool> pool = timestamp_pool(gpu, 2);
    player.batch().keep(pool);
    stopwatches_.push_back({mark.number, pool, bits});
    gpu.functions.CmdResetQueryPool(player.batch().list(), pool.get(), 0, 2);
    write_timestamp(gpu, player.batch().list(), pool.get(), 0);
    is_timing_ = true;
  } catch (const std::exception& error) {
    log_line(text("the snapshots end: {}", error.what()));
    ended_ = true;
  }
}

void Snapshots::after(Player& player) {
  if (std::exchange(is_timing_, false))
    write_timestamp(player.batch().gpu(), player.batch().list(), stopwatches_.back().pool.get(), 1);
}

void Snapshots::submitted(const std::shared_ptr<Batch>& batch) {
  journal_->post(batch, [this, batch, all = std::exchange(stopwatches_, {})] {
    for (const auto& [snapshot, pool, bits] : all) {
      const std::vector<int64_t> times = read_timestamps(batch->gpu(), pool.get(), 2, bits);
      if (times.empty()) continue;
      journal_->spool().make_now(0, [&](SpoolChunks& out) {
        record::add_step(out, steps::Timed{snapshot, static_cast<uint64_t>(times[1])});
      });
    }
  });
}

void Snapshots::take(const Site& site, steps::Snapshot mark, bool has_inputs) {
  Journal& journal = *journal_;
  const auto settle = [&](bool must_finish) {
    if (!journal.drain(must_finish ? kPatience : std::chrono::seconds(settings_.watchdog)))
      runtime_failed("the GPU has not finished the work before a dispatch");
  };
  settle(has_inputs);
  uint64_t position = 0;
  journal.spool().with_spool([&](SpoolWriter& spool) {
    spool.forget_blobs();
    position = spool.position();
  });
  journal.write(steps::Restart{});
  journal.write(opening_steps(mark.frame));

  LiveQueue& queue = *site.work.queue;
  Describer objects;
  objects.describe(queue);
  step::Submission submission{
      .queue = queue.object->id, .lists = {site.work.lists[0]->id}, .calls = excerpt_of(site)};
  objects.describe_named(submission.calls, site.objects);
  ChosenInputs inputs;
  interpret(submission.calls, objects, [&](const Action& action) {
    if (action.kind != ActionKind::Dispatch) return;
    if (has_inputs) {
      inputs = choose_inputs(action, objects, {settings_.snapshots.image_limit, shelf_.room()});
    } else {
      inputs.plan = {.gaps = {{GapKind::Unsupported, action.number, ObjectId::None,
                               "the submission cannot be split before this dispatch"}},
                     .skipped = {action.number}};
    }
  });
  step::Contents contents;
  for (Copy& copy : inputs.plan.copies) {
    copy.id = ++copies_;
    contents.plan.copies.push_back(
        {.id = copy.id, .kind = CopyKind::Initial, .region = copy.region});
  }
  submission.plan = std::move(inputs.plan);
  journal.write(objects.take_steps());
  journal.write(contents);
  journal.write(submission);
  read_inputs(queue, objects, submission.plan);
  if (const auto dropped = shelf_.add(position, inputs.bytes, mark)) journal.write(*dropped);
  journal.write(mark);
  settle(true);
  journal.spool().with_spool([&](SpoolWriter& spool) {
    spool.sync();
    spool.may_drop_before(shelf_.first_position());
  });
  if (const std::string failure = journal.failure(); !failure.empty()) bad_input("{}", failure);
}

void Snapshots::read_inputs(LiveQueue& queue, Describer& objects, const Plan& plan) {
  if (plan.copies.empty()) return;
  const auto batch = std::make_shared<Batch>(queue.device->toolkit, queue);
  batch->read(plan.copies, objects);
  batch->submit({}, {});
  journal_->post(batch, [this, batch] {
    for (const Batch::Read& read : batch->reads)
      journal_->spool().make_now(read.staged.size, [&](SpoolChunks& out) { add_both(out, read); });
  });
}

void Snapshots::drain() {
  if (journal_) journal_->drain(std::chrono::seconds(settings_.watchdog));
}

bool Snapshots::close() {
  ended_ = true;
  if (!journal_ || std::exchange(closed_, true)) return false;
  journal_->close(std::chrono::seconds(settings_.watchdog));
  return true;
}

}  // namespace fp::vk
