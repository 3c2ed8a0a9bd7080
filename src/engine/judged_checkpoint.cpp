#include "engine/judged_checkpoint.h"

#include "inspect/texel_error.h"

namespace fp {
namespace {

Region region_in(const CheckpointInfo& checkpoint) {
  return {.resource = checkpoint.resource,
          .subresource = static_cast<uint32_t>(checkpoint.subresource),
          .first = checkpoint.start,
          .count = checkpoint.is_buffer() ? checkpoint.size : checkpoint.depth};
}

JudgeQuery query_for(const CheckpointInfo& checkpoint, const JudgeRequest& request) {
  JudgeQuery query{.region = region_in(checkpoint),
                   .versions = request.versions,
                   .on_vulkan = request.on_vulkan,
                   .limit = request.limit};
  const auto& [first, second] = query.versions;
  const TexelError error = measure_error(checkpoint, first, second, {}, &query.levels);
  query.element_bytes =
      error.unit == ErrorUnit::Words ? sizeof(uint32_t) : first.size() / error.total;
  return query;
}

void place(const CheckpointInfo& checkpoint, const JudgeQuery& query, WrongValue& wrong) {
  const uint64_t texels =
      checkpoint.width * checkpoint.height * checkpoint.depth * checkpoint.samples;
  if (checkpoint.is_buffer()) wrong.offset += checkpoint.start;
  if (checkpoint.is_buffer() || texels != query.levels.size()) return;
  const uint64_t index = wrong.offset / query.element_bytes,
                 layer = index / checkpoint.width / checkpoint.height;
  wrong.texel = {index % checkpoint.width, index / checkpoint.width % checkpoint.height,
                 checkpoint.start + layer % checkpoint.depth, layer / checkpoint.depth};
}

// The clears that begin a render pass have no checkpoints, so they are judged with its draws.
EventSpan with_start_of_pass(const FrameFile& file, EventSpan events, const ReadyStretch& ready) {
  const bool follows_start = file.prepare(
                                     "SELECT 1 FROM event_rows e JOIN call_names c ON c.id = e.call"
                                     " WHERE e.id = ?1 AND c.kind = 'pass' AND NOT EXISTS"
                                     " (SELECT 1 FROM draw_rows WHERE event BETWEEN ?1 AND ?2 - 1)")
                                 .with(ready.first_redone, events.first)
                                 .step();
  return {follows_start ? ready.first_redone : events.first, events.last};
}

// Such as the samples that the end of a render pass resolves.
void add_inputs(const FrameFile& file, WriteChains& chains, const JudgeRequest& request,
                EventSpan events, JudgeQuery& query) {
  for (const auto [beside, inputs] : std::views::zip(request.beside, query.inputs)) {
    for (const auto& [id, bytes] : beside) {
      const CheckpointInfo other = find_checkpoint(file, CheckpointId{id});
      if (chains.writers_of(id, other.resource).last < events.first)
        inputs.emplace_back(region_in(other), bytes);
    }
  }
}

}  // namespace

Ruling judge_checkpoint(const FrameFile& file, Stretches& stretches, const JudgeRequest& request,
                        const Progress& progress) {
  const CheckpointInfo checkpoint = find_checkpoint(file, CheckpointId{request.checkpoint});
  WriteChains& chains = stretches.chains();
  EventSpan events = chains.writers_of(request.checkpoint, checkpoint.resource);
  events = with_start_of_pass(file, events, stretches.ready(events, progress));
  const ReadyStretch& ready = stretches.ready(events, progress);
  JudgeQuery query = query_for(checkpoint, request);
  add_inputs(file, chains, request, events, query);
  const auto is_given = [&](const Region& region) {
    return std::ranges::contains(query.inputs | std::views::join | std::views::keys, region);
  };
  const std::vector<StretchInput>& needed = ready.stretch->needs().inputs;
  for (auto& inputs : query.inputs) {
    std::erase_if(inputs, [&](const auto& each) {
      return !std::ranges::contains(needed, each.first, &StretchInput::region);
    });
  }

  Ruling ruling = ready.stretch->judge(query, progress);
  if (ruling.worst) place(checkpoint, query, *ruling.worst);
  if (!ready.doubts.empty()) ruling.withdraw(*ready.doubts.begin());
  for (const StretchInput& input : needed) {
    if (input.idle || is_given(input.region)) continue;
    for (const TracedPart& part : chains.pieces_of({.event = events.first}, input.region)) {
      if (part.redone_by)
        ruling.withdraw(
            text("they rest on what event {} wrote, which has no checkpoint", part.writer->event));
      if (part.copy && part.copy->type == ResourceChange::Type::Checkpoint)
        ruling.rests_on[part.copy->id] = part.copy->deferred || part.copy->event >= events.first;
    }
  }
  return ruling;
}

}  // namespace fp
