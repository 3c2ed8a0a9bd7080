#include "engine/redo_here.h"

#include "base/error.h"
#include "engine/judged_checkpoint.h"
#include "engine/witnesses.h"
#include "inspect/checkpoints.h"
#include "inspect/held_image.h"
#include "inspect/missing_write.h"
#include "inspect/texel_error.h"
#include "inspect/texel_image.h"

namespace fp {
namespace {

// What rests on bytes that the capture lacks stands only if the live run bears it out.
void require_trust(const Provenance& provenance) {
  if (!provenance.doubts.empty() && provenance.agrees != true)
    unknowable("{}", *provenance.doubts.begin());
}

// Its own bytes, or slices, come in their order.
void put_part(const Region& whole, const Region& part, ByteView bytes, PartlyKnown& into) {
  const uint64_t each = bytes.size() / part.count;
  into.bytes.resize(whole.count * each);
  const uint64_t at = (part.first - whole.first) * each;
  std::ranges::copy(bytes, into.bytes.begin() + static_cast<ptrdiff_t>(at));
  into.known.emplace_back(at, bytes.size());
}

// Until a draw changes it, the texel is what the capture lacks.
void hide_first_values(FollowedTexel& followed) {
  for (DrawOverTexel& draw : followed.draws) {
    const bool changes = draw.before.bytes != draw.after.bytes;
    draw.before.bytes.clear();
    if (changes) return;
    draw.after.bytes.clear();
  }
}

}  // namespace

template <class Value>
Redone<Value> RedoHere::answer(const std::function<void(Redone<Value>&)>& ask) {
  stretches_.trim();
  Redone<Value> result;
  try {
    ask(result);
    require_trust(result.provenance);
  } catch (const Error& error) {
    if (error.code() != ExitCode::Incomplete) throw;
    result = {.why_unknown = error.what()};
  }
  return result;
}

Provenance RedoHere::unchecked(EventSpan events, const ReadyStretch& ready) const {
  return {.on = on_, .events = {ready.first_redone, events.last}, .doubts = ready.doubts};
}

// A driver is held to the bits, since it may be the very one that the program ran on.
bool RedoHere::is_near_enough(const TracedPart& part, ByteView live, ByteView redone) const {
  if (!is_cpu(on_.runtime)) return false;
  CheckpointInfo like = find_copy(*file_, *part.copy);
  if (!like.is_buffer()) like.depth = part.region.count;
  return measure_error(like, live, redone, {.rounding = true}).tolerated;
}

const Provenance& RedoHere::checked(EventSpan events, ReadyStretch& ready, const Region& region) {
  if (const auto known = ready.checked.find(region); known != ready.checked.end())
    return known->second;
  Provenance provenance = unchecked(events, ready);
  uint64_t compared = 0;
  for (const TracedPart& part : stretches_.chains().checkpoints_after(events, region)) {
    provenance.checkpoint = part.copy->id;
    compared += part.region.count;
    const Bytes redone = ready.stretch->read({.event = events.last, .after = true}, part.region),
                live = stretches_.live_bytes(part);
    provenance.exact &= redone == live;
    if (redone == live || is_near_enough(part, live, redone)) continue;
    provenance.agrees = false;
    break;
  }
  if (!provenance.agrees && compared == region.count) provenance.agrees = true;
  return ready.checked[region] = std::move(provenance);
}

// The parts touch, and one stretch redoes them.
void RedoHere::add_redone(Moment moment, const Region& whole, std::span<const TracedPart> parts,
                          Redone<PartlyKnown>& into) {
  Region region = parts.front().region;
  region.count = parts.back().region.first + parts.back().region.count - region.first;
  const EventSpan events = *parts.front().redone_by;
  ReadyStretch& ready = stretches_.ready(events, progress_);
  progress_("Redoing", 0, 1);
  put_part(whole, region, ready.stretch->read(moment, region), *into.value);
  into.provenance.join(checked(events, ready, region));
}

Redone<PartlyKnown> RedoHere::bytes(Moment moment, const Region& region) {
  return answer<PartlyKnown>([&](Redone<PartlyKnown>& result) {
    result.value.emplace();
    const bool is_buffer = memory_place(*file_, region.resource).is_buffer;
    const std::vector<TracedPart> all = stretches_.chains().pieces_of(moment, region);
    const auto go_together = [](const TracedPart& a, const TracedPart& b) {
      return a.redone_by && a.redone_by == b.redone_by;
    };
    for (const auto parts : all | std::views::chunk_by(go_together)) {
      const TracedPart& part = parts.front();
      if (part.copy) {
        put_part(region, part.region, stretches_.live_bytes(part), *result.value);
      } else if (part.redone_by) {
        add_redone(moment, region, parts, result);
      } else if (part.writer || !is_buffer) {
        result.why_unknown = unknown_reason(
            part.writer ? std::optional(missing_write(*file_, *part.writer)) : std::nullopt);
      }
    }
    if (!result.why_unknown.empty() && (!is_buffer || result.provenance.events.last == 0))
      unknowable("{}", result.why_unknown);
  });
}

Redone<FollowedTexel> RedoHere::follow(uint64_t draw, const Region& slice, TexelPlace texel) {
  return answer<FollowedTexel>([&](Redone<FollowedTexel>& result) {
    const EventSpan events = stretches_.chains().pass_of(draw);
    const ReadyStretch& ready = stretches_.ready(events, progress_);
    FollowedTexel& followed = result.value.emplace(ready.stretch->follow(slice, texel, progress_));
    if (ready.unknown_inputs.contains(slice)) hide_first_values(followed);
    result.provenance = unchecked(events, ready);
    for (const TracedPart& part : stretches_.chains().checkpoints_after(events, slice)) {
      const CheckpointInfo live = find_checkpoint(*file_, CheckpointId{part.copy->id});
      const uint64_t first =
          ((texel.sample * live.height + texel.y) * live.width + texel.x) * followed.last.size();
      const Bytes left = stretches_.live_bytes(part, {first, first + followed.last.size()});
      result.provenance.checkpoint = part.copy->id;
      result.provenance.exact = left == followed.last;
      result.provenance.error =
          share_of_error(copy_layout(live).format, holds_depth(live), left, followed.last);
      result.provenance.agrees =
          result.provenance.exact ||
          (is_cpu(on_.runtime) && result.provenance.error <= kFilteringShare);
    }
  });
}

Redone<Bytes> RedoHere::overlay(Overlay kind, Moment draw, const Region& slice, uint32_t sample) {
  return answer<Bytes>([&](Redone<Bytes>& result) {
    const EventSpan events = stretches_.chains().pass_of(draw.event);
    ReadyStretch& ready = stretches_.ready(events, progress_);
    result.value = ready.stretch->overlay(kind, draw, slice, sample);
    result.provenance = checked(events, ready, slice);
  });
}

Redone<ShadedVertices> RedoHere::vertices(Moment draw, const std::string& stage) {
  return answer<ShadedVertices>([&](Redone<ShadedVertices>& result) {
    const EventSpan events = stretches_.chains().pass_of(draw.event);
    ReadyStretch& ready = stretches_.ready(events, progress_);
    result.value = ready.stretch->vertices(draw, stage);
    result.provenance = unchecked(events, ready);
    // The live run kept no vertices, so the pass's first target stands witness.
    Statement target = file_->prepare(
        "SELECT resource, subresource, start FROM checkpoints WHERE kind = 'target'"
        " AND pass = (SELECT pass FROM draw_rows WHERE event = ?1)"
        " AND resource IN (SELECT resource FROM bindings WHERE event = ?1) ORDER BY id");
    if (target.with(draw.event).step())
      result.provenance =
          checked(events, ready,
                  {target.number<ObjectId>(0), target.number<uint32_t>(1), target.number(2)});
  });
}

Redone<ShaderTrace> RedoHere::trace_once(const TraceQuery& query) {
  return answer<ShaderTrace>([&](Redone<ShaderTrace>& result) {
    const uint64_t event = query.call.event;
    const EventSpan events = stretches_.chains().pass_of(event);
    const ReadyStretch& ready = stretches_.ready(events, progress_);
    ShaderTrace& trace = result.value.emplace(ready.stretch->trace(query));
    Provenance& provenance = result.provenance = unchecked(events, ready);
    const bool reads_texels = std::ranges::any_of(
        trace.steps | std::views::transform(&TracedStep::uses) | std::views::join,
        [](const MemoryUse& use) {
          return use.sort == MemoryUse::Sort::Texel && use.kind == MemoryUse::Kind::Read;
        });
    // What a fragment is blended onto may have been filtered.
    const double allowed = reads_texels || trace.result ? kFilteringShare : kRoundingShare;
    for (Witness& each : trace.witnesses)
      hear_witness(stretches_,
                   each.use.sort == MemoryUse::Sort::Target ? events : EventSpan{event, event},
                   each, allowed, provenance);
    if (provenance.agrees == false && trace.shows_order)
      trace.note =
          "its result depends on the order in which threads come to an atomic, and the live run "
          "had another";
    if (!trace.note.empty() && (provenance.agrees == true || trace.shows_order))
      provenance.agrees.reset();
    if (provenance.agrees || !trace.note.empty()) return;
    trace.note = !trace.witnesses.empty() ? trace.witnesses[0].note
                 : trace.thread.stage == Stage::Pixel || trace.thread.stage == Stage::Compute
                     ? "it writes nothing"
                     : "what a stage hands on is not captured";
  });
}

// Finding who else writes there takes the whole call, so it waits until there is a difference.
Redone<ShaderTrace> RedoHere::trace(const TraceQuery& query) {
  Redone<ShaderTrace> first = trace_once(query);
  const auto may_be_another_thread = [](const Witness& each) {
    return each.agrees == false && each.use.sort != MemoryUse::Sort::Target;
  };
  if (!first.value || std::ranges::none_of(first.value->witnesses, may_be_another_thread))
    return first;
  TraceQuery again = query;
  again.checks_others = true;
  return trace_once(again);
}

Redone<Cause> RedoHere::cause(uint64_t event, const CauseQuery& query) {
  return answer<Cause>([&](Redone<Cause>& result) {
    const EventSpan events = stretches_.chains().pass_of(event);
    const ReadyStretch& ready = stretches_.ready(events, progress_);
    Cause& cause = result.value.emplace(ready.stretch->cause(query));
    cause.first_event = events.first;
    result.provenance = unchecked(events, ready);
    hear_witness(stretches_, events, cause.witness,
                 cause.witness.offset ? kFilteringShare : kRoundingShare, result.provenance);
    if (cause.shows_order && cause.note.empty())
      cause.note =
          "the shader's results depend on the order of its threads, and a GPU may have had another";
  });
}

// A value that lies inside its bounds does so whatever the inputs were, so no doubt voids the
// answer.
Redone<Ruling> RedoHere::judge(const JudgeRequest& request) {
  return answer<Ruling>([&](Redone<Ruling>& result) {
    result.value = judge_checkpoint(*file_, stretches_, request, progress_);
  });
}

}  // namespace fp
