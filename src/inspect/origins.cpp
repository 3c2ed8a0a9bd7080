#include "inspect/origins.h"

#include <algorithm>

#include "base/error.h"
#include "inspect/given_ids.h"

namespace fp {
namespace {

// Whether it shows bytes that were there before its event. Any other copy is its event's own work.
bool shows_earlier_work(const ResourceChange& change) {
  return change.type == ResourceChange::Type::Checkpoint &&
         (change.deferred || (change.kind != "output" && change.kind != "transfer"));
}

}  // namespace

// A range of a memory, after the first `done` of its changes. It goes to `at` in the answer.
struct Origins::Piece {
  const IndexedChanges* changes = nullptr;
  size_t done = 0;
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t at = 0;
  bool carried = false;

  // Each steps over the next change that touches it, and gives that. Null if there is none.
  const ResourceChange* earlier() {
    done = start < end ? changes->index.back_to_overlap(done, {start, end}) : 0;
    return done > 0 ? &changes->all[--done] : nullptr;
  }
  const ResourceChange* later() {
    const size_t count = changes->all.size();
    done = start < end ? changes->index.on_to_overlap(done, {start, end}) : count;
    return done < count ? &changes->all[done++] : nullptr;
  }

  // Gives what the change covers. This keeps what lies before that, and `rest` gets what lies
  // after.
  Origin take(const ResourceChange& change, std::vector<Piece>& rest) {
    const uint64_t first = std::max(start, change.start);
    const uint64_t last = std::min(end, change.end);
    if (last < end) {
      Piece& tail = rest.emplace_back(*this);
      tail.start = last;
      tail.at += last - start;
    }
    end = first;
    return Origin{.at = at + (first - start),
                  .count = last - first,
                  .from = first - change.start,
                  .carried = carried};
  }
};

std::optional<Moment> given_moment(const FrameFile& file, std::optional<uint64_t> event,
                                   std::optional<uint64_t> after, std::optional<uint64_t> command) {
  if (event && after) bad_input("give --event N or --after N, not both");
  if (command && !event && !after) bad_input("--command goes with --event N or --after N");
  if (!event && !after) return std::nullopt;
  const Moment moment{
      .event = after ? *after : *event, .after = after.has_value(), .command = command};
  require_id(file, "events", "event", moment.event);
  if (command) require_command(file, moment.event, *command);
  return moment;
}

const MemoryPlace& Origins::place_of(ObjectId resource) {
  if (const auto known = places_.find(resource); known != places_.end()) return known->second;
  const MemoryPlace place = memory_place(file_, resource);
  return places_[resource] = place;
}

std::span<const ObjectId> Origins::group_of(ObjectId resource) {
  if (!groups_.contains(resource)) {
    for (std::vector<ObjectId>& resources : overlapping_groups(file_, place_of(resource).memory)) {
      const auto group = std::make_shared<Group>(std::move(resources));
      for (const ObjectId member : group->resources) groups_.try_emplace(member, group);
    }
    groups_.try_emplace(resource, std::make_shared<Group>(std::vector{resource}));
  }
  return groups_[resource]->resources;
}

const IndexedChanges& Origins::changes_of(ObjectId resource) {
  const std::span resources = group_of(resource);
  Group& group = *groups_[resource];
  if (group.changes) return *group.changes;
  std::vector<ResourceChange> changes = reader_.changes_of(resources);
  std::vector<Range> bounds;
  bounds.reserve(changes.size());
  for (const ResourceChange& change : changes) bounds.push_back({change.start, change.end});
  return group.changes.emplace(std::move(changes), RangeIndex(std::move(bounds)));
}

std::vector<Origin> Origins::trace(Moment moment, ObjectId resource, uint64_t start,
                                   uint64_t count) {
  const Piece whole = piece_at(moment, resource, start, count);
  std::vector<Origin> found;
  for (const Origin& origin : look_back(whole)) {
    // No copy is made between the commands of one call.
    const bool may_be_later =
        origin.missing && !(moment.command && origin.missing->event == moment.event);
    may_be_later ? look_ahead(whole, origin, found) : found.push_back(origin);
  }
  std::ranges::sort(found, {}, &Origin::at);
  return found;
}

size_t Origins::changes_until(Moment moment, ObjectId resource) {
  return piece_at(moment, resource, 0, 0).done;
}

Origins::Piece Origins::piece_at(Moment moment, ObjectId resource, uint64_t start, uint64_t count) {
  const IndexedChanges& changes = changes_of(resource);
  const auto later = std::ranges::partition_point(changes.all, [&](const ResourceChange& change) {
    using enum ResourceChange::Phase;
    const ResourceChange::Phase last = moment.command ? During : moment.after ? After : Before;
    return std::pair(change.event, change.phase) <= std::pair(moment.event, last);
  });
  const uint64_t first = place_of(resource).start + start;
  return {.changes = &changes,
          .done = static_cast<size_t>(later - changes.all.begin()),
          .start = first,
          .end = first + count};
}

std::vector<Origin> Origins::look_back(Piece whole) {
  std::vector<Origin> found;
  // A list, not recursion, since copies of copies can go back through a whole capture.
  std::vector<Piece> wanted{whole};
  while (!wanted.empty()) {
    Piece piece = wanted.back();
    wanted.pop_back();
    while (const ResourceChange* change = piece.earlier()) {
      Origin origin = piece.take(*change, wanted);
      if (change->source == ObjectId::None) {
        (change->is_copy() ? origin.copy : origin.missing) = change;
        found.push_back(origin);
        continue;
      }
      Piece source = piece_at({.event = change->event}, change->source,
                              change->source_start + origin.from, origin.count);
      source.at = origin.at;
      source.carried = true;
      wanted.push_back(source);
    }
    if (piece.start < piece.end)
      found.push_back({.at = piece.at, .count = piece.end - piece.start});
  }
  return found;
}

// A checkpoint that was taken later holds the bytes too, if nothing wrote them in between.
void Origins::look_ahead(Piece whole, const Origin& lost, std::vector<Origin>& found) {
  whole.start += lost.at;
  whole.end = whole.start + lost.count;
  whole.at = lost.at;
  std::vector<Piece> wanted{whole};
  while (!wanted.empty()) {
    Piece piece = wanted.back();
    wanted.pop_back();
    while (const ResourceChange* change = piece.later()) {
      Origin origin = piece.take(*change, wanted);
      if (shows_earlier_work(*change)) {
        origin.copy = change;
      } else {
        origin.missing = lost.missing;
      }
      found.push_back(origin);
    }
    if (piece.start >= piece.end) continue;
    found.push_back({.at = piece.at, .count = piece.end - piece.start, .missing = lost.missing});
  }
}

}  // namespace fp
