#include "engine/write_chains.h"

#include "base/error.h"

namespace fp {

WriteChains::WriteChains(Origins& origins)
    : origins_(origins),
      pass_(origins.file().prepare("SELECT first_event, last_event FROM passes WHERE id = (SELECT "
                                   "pass FROM draw_rows WHERE event = ?)")),
      submission_(origins.file().prepare("SELECT first_event, last_event FROM submissions WHERE id "
                                         "= (SELECT submission FROM event_rows WHERE id = ?)")) {}

EventSpan WriteChains::pass_of(uint64_t draw) {
  // A draw with no target is in no pass.
  return pass_.with(draw).step() ? EventSpan{pass_.number(0), pass_.number(1)}
                                 : EventSpan{draw, draw};
}

std::vector<TracedPart> WriteChains::pieces_of(Moment moment, const Region& region) {
  std::vector<TracedPart> pieces;
  const uint64_t first = origins_.place_of(region.resource).first_of(region);
  for (const Origin& origin : origins_.trace(moment, region.resource, first, region.count)) {
    TracedPart& piece = pieces.emplace_back(
        Region{region.resource, region.subresource, region.first + origin.at, origin.count},
        origin.copy, origin.from);
    if (origin.missing) find_writes(moment, piece);
  }
  return pieces;
}

// The work runs from the nearest live bytes before that write to the nearest behind it, within its
// submission. The missing write may be another buffer's, which a call then copied here.
void WriteChains::find_writes(Moment moment, TracedPart& piece) {
  const MemoryPlace& place = origins_.place_of(piece.region.resource);
  const uint64_t start = place.start + place.first_of(piece.region);
  const Range range{start, start + piece.region.count};
  const auto& [changes, index] = origins_.changes_of(piece.region.resource);
  const size_t behind =
      index.back_to_overlap(origins_.changes_until(moment, piece.region.resource), range);
  const ResourceChange& writer = *(piece.writer = &changes.at(behind - 1));
  if (!writer.can_be_redone() || !submission_.with(writer.event).step()) return;
  if (writer.kind.ends_with("target")) {
    piece.redone_by = pass_of(writer.event);
    return;
  }
  const auto joins = [&](const ResourceChange& other) {
    return other.can_be_redone() && !other.kind.ends_with("target") &&
           submission_.number(0) <= other.event && other.event <= submission_.number(1);
  };
  EventSpan& events = piece.redone_by.emplace(writer.event, writer.event);
  for (size_t left = behind;
       (left = index.back_to_overlap(left, range)) > 0 && joins(changes[left - 1]);)
    events.first = changes[--left].event;
  for (size_t next = behind;
       (next = index.on_to_overlap(next, range)) < changes.size() && joins(changes[next]);)
    events.last = changes[next++].event;
}

std::vector<TracedPart> WriteChains::checkpoints_after(EventSpan events, const Region& region) {
  std::vector<TracedPart> pieces = pieces_of({.event = events.last, .after = true}, region);
  std::erase_if(pieces, [&](const TracedPart& piece) {
    return !piece.copy || piece.copy->type != ResourceChange::Type::Checkpoint ||
           piece.copy->event < events.first;
  });
  if (!pieces.empty() || pass_of(events.last) != events) return pieces;
  Statement pass = origins_.file().prepare("SELECT pass FROM draw_rows WHERE event = ?");
  const auto id = pass.with(events.last).step() ? pass.optional<uint64_t>(0) : std::nullopt;
  const uint64_t first = origins_.place_of(region.resource).first_of(region);
  for (const ResourceChange& copy : origins_.changes_of(region.resource).all) {
    // A clear in a render pass can come between the last draw and the checkpoint.
    if (copy.kind == "clear" && copy.event > events.last && copy.start < first + region.count &&
        first < copy.end)
      break;
    if (copy.is_copy() && id && copy.pass == id && copy.start <= first &&
        first + region.count <= copy.end)
      return {{region, &copy, first - copy.start}};
  }
  return {};
}

EventSpan WriteChains::writers_of(uint64_t checkpoint, ObjectId resource) {
  const auto& [changes, index] = origins_.changes_of(resource);
  const auto own = std::ranges::find_if(changes, [&](const ResourceChange& each) {
    return each.type == ResourceChange::Type::Checkpoint && each.id == checkpoint;
  });
  if (own == changes.end() || own->kind == "input" || own->kind == "present")
    unknowable("no call writes this kind of checkpoint");
  if (!own->pass && !own->deferred) return {own->event, own->event};
  if (!submission_.with(own->event).step()) unknowable("no command list writes it");
  const uint64_t first_submitted = submission_.number(0);
  std::optional<EventSpan> events;
  for (size_t left = own - changes.begin();
       (left = index.back_to_overlap(left, {own->start, own->end})) > 0;) {
    const ResourceChange& each = changes[--left];
    // The end of a render pass may discard what was seen just before.
    if (!each.can_be_redone() && !events && each.event == own->event) continue;
    if (!each.can_be_redone() || each.event < first_submitted) break;
    const EventSpan span = pass_of(each.event);
    events = {span.first, events ? events->last : span.last};
  }
  if (!events) unknowable("no call that can be redone writes it");
  return *events;
}

}  // namespace fp
