#include "inspect/resource_changes.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "format/texel_format.h"
#include "inspect/given_ids.h"
#include "model/range_set.h"

namespace fp {
namespace {

constexpr uint64_t kMostMips = 32;

// The first two columns are a Type and a Phase. A part that is NULL is the whole.
// A deferred input belongs to a later moment than its event. A call that was not captured may write
// whatever a shader can. A copy that failed where no call uses the resource was one of its
// contents. Of draws, only the events from ?3 to ?4 are wanted.
constexpr std::string_view kChanges = R"(
  SELECT iif(kind = 'tile', 2, 0), iif(kind IN ('query', 'undefined'), 2, 0), event, kind, NULL,
      start, size, mip, 1, iif(kind = 'tile', slice, slice + start), iif(kind = 'tile' AND ?5, NULL, depth),
      plane, 1, id, blob, 0, 0, 0
    FROM contents WHERE resource = ?1 AND kind NOT IN ('geometry', 'records')
      AND NOT (?2 AND kind = 'tile')
  UNION ALL SELECT 1, iif(kind = 'input', 0, 2), event, kind, pass, start, size, mip, 1,
      slice + start, depth, plane, 1, id, blob, deferred, 0, 0
    FROM checkpoints WHERE resource = ?1 AND NOT (kind = 'input' AND deferred)
  UNION ALL SELECT 2, 1, u.event, u.kind, pass, start, coalesce(c.size, u.size, 0), first_mip, mips,
      first_slice, slices, first_plane, planes, 0, '', 0, source, source_start
    FROM call_uses u LEFT JOIN buffer_copies c ON c.event = u.event
    LEFT JOIN draw_rows d ON d.event = u.event WHERE resource = ?1 AND writes
  UNION ALL SELECT 2 + possible, 1, u.event, b.kind, iif(possible, NULL, pass), start,
      coalesce(size, 0), first_mip, mips, first_slice, slices, first_plane, planes, 0, '', 0, 0, 0
    FROM binding_rows b CROSS JOIN binding_sets s ON s.binding = b.id
    CROSS JOIN draw_sets u ON binding_set = s.id LEFT JOIN draw_rows d ON d.event = u.event
    WHERE resource = ?1 AND writes AND u.event BETWEEN ?3 AND ?4
  UNION ALL SELECT type, phase, event, kind, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
      0, '', 0, 0, 0 FROM (
    SELECT 3 AS type, 1 AS phase, event, 'gap' AS kind FROM gaps
      WHERE kind IN ('unsupported', 'foreign_list') AND event IS NOT NULL AND EXISTS (
        SELECT 1 FROM binding_rows WHERE resource = ?1 AND kind = 'read_write'
        UNION ALL SELECT 1 FROM barriers WHERE resource = ?1 AND
          (kind = 'read_write' OR instr(state_before || state_after, 'UNORDERED_ACCESS')))
    UNION ALL SELECT 3, 0, event, 'gap' FROM gaps g
      WHERE NOT ?2 AND kind = 'copy_failed' AND resource = ?1 AND event IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM uses WHERE event = g.event AND resource = ?1)
    UNION ALL SELECT 2, 1, event, kind FROM barriers
      WHERE NOT ?2 AND resource = ?1 AND kind = 'aliasing'
    UNION ALL SELECT 3, 1, e.id, 'mapping' FROM resources r CROSS JOIN events e
      WHERE NOT ?2 AND r.id = ?1 AND memory = 'reserved'
        AND call IN (SELECT name FROM call_names WHERE kind = 'mapping')
        AND coalesce(arguments ->> 'pResource', arguments ->> 'pDstResource') = ?1))";

// A stale slot of a large array is no write while barriers keep its texture in another state.
class WritableTimes {
 public:
  WritableTimes(const FrameFile& file, ObjectId texture, const MemoryPlace& place) {
    Statement row = file.prepare(
        "SELECT event, state_before, state_after, subresource IS NULL AND kind != 'layout'"
        " FROM barriers WHERE resource = ? AND state_after IS NOT NULL ORDER BY event, rowid");
    const auto allows = [](const std::string& state) {
      return state.contains("UNORDERED_ACCESS") || state.contains("COMMON") || state == "PRESENT" ||
             state == "GENERAL";
    };
    const bool one_subresource =
        place.mips * place.planes == 1 && (place.is_volume || place.slices == 1);
    for (row.with(texture); row.step();) {
      if (!one_subresource && row.integer(3) == 0) {
        from_.clear();
        return;
      }
      if (from_.empty()) from_.emplace_back(0, allows(row.string(1)));
      from_.emplace_back(row.integer(0), allows(row.string(2)));
    }
  }

  bool at(uint64_t event) const {
    const auto later = std::ranges::upper_bound(from_, event, {}, &Since::first);
    return later == from_.begin() || std::prev(later)->second;
  }

 private:
  using Since = std::pair<uint64_t, bool>;
  std::vector<Since> from_;
};

// The nearest events around `event` by which all of a texture has a checkpoint. Those hide whatever
// lies beyond them. A buffer has none, since a copy leads to its source at another event.
std::pair<int64_t, int64_t> checkpoints_around(const FrameFile& file, ObjectId resource,
                                               const MemoryPlace& place,
                                               std::optional<uint64_t> event) {
  if (!event || place.is_buffer || place.is_volume) return {0, INT64_MAX};
  Statement row = file.prepare(R"(
    SELECT iif(count(earlier) = ?3, min(earlier), NULL), iif(count(later) = ?3, max(later), NULL)
    FROM (SELECT max(iif(event < ?2, event, NULL)) AS earlier,
                 min(iif(event > ?2, event, NULL)) AS later
          FROM checkpoints WHERE resource = ?1 AND kind != 'input' GROUP BY mip, slice, plane))");
  row.with(resource, *event, place.mips * place.slices * place.planes).step();
  return {row.optional<int64_t>(0).value_or(0), row.optional<int64_t>(1).value_or(INT64_MAX)};
}

void add_changes(const FrameFile& file, Statement& row, ObjectId resource,
                 std::optional<uint64_t> only_event, std::vector<ResourceChange>& changes) {
  const MemoryPlace place = memory_place(file, resource);
  // Its first and its end, from the two columns of a first and a count.
  const auto span = [&](int column, uint64_t whole) {
    const uint64_t first = std::min(row.number(column), whole);
    const uint64_t count = row.optional<uint64_t>(column + 1).value_or(whole);
    return std::pair(first, first + std::min(count, whole - first));
  };
  std::optional<WritableTimes> writable;
  const auto [from, to] = checkpoints_around(file, resource, place, only_event);
  for (row.with(resource, place.is_buffer, from, to, place.is_volume); row.step();) {
    ResourceChange change{.type = static_cast<ResourceChange::Type>(row.number(0)),
                          .event = row.number(2),
                          .phase = static_cast<ResourceChange::Phase>(row.number(1)),
                          .kind = row.string(3),
                          .pass = row.optional<uint64_t>(4),
                          .id = row.number(13),
                          .blob = row.string(14),
                          .deferred = row.number(15) != 0,
                          .source = ObjectId{row.number(16)},
                          .source_start = row.number(17)};
    if (place.is_buffer) {
      change.start = place.start + row.number(5);
      change.end = change.start + row.optional<uint64_t>(6).value_or(place.size);
      changes.push_back(std::move(change));
      continue;
    }
    if (change.type == ResourceChange::Type::PossibleWrite && change.kind == "read_write") {
      if (!writable) writable.emplace(file, resource, place);
      if (!writable->at(change.event)) continue;
    }
    const auto [first_mip, end_mip] = span(7, place.mips);
    const auto [first_slice, end_slice] = span(9, place.slices);
    for (auto [plane, end_plane] = span(11, place.planes); plane < end_plane; ++plane) {
      for (uint64_t mip = first_mip; mip < end_mip; ++mip) {
        change.start = place.first_of(mip, plane) + first_slice;
        change.end = place.first_of(mip, plane) + end_slice;
        changes.push_back(change);
      }
    }
  }
}

// The writes to other resources in the same memory. Buffers need none of each other's here. One may
// span a whole heap with textures in it, so only the bytes that both have count.
void add_overlaps(const FrameFile& file, ObjectId resource, std::vector<ResourceChange>& changes) {
  Statement others = file.prepare(R"(
    SELECT b.resource, max(a.start, b.start), min(a.start + a.size, b.start + b.size), b.start
    FROM placements a CROSS JOIN placements b ON b.heap = a.heap
      AND b.start > a.start - (SELECT max(size) FROM placements WHERE heap = a.heap)
      AND b.start < a.start + a.size
    WHERE a.resource = ?1 AND b.resource != ?1 AND b.start + b.size > a.start AND EXISTS
      (SELECT 1 FROM resources WHERE id IN (?1, b.resource) AND dimension != 'buffer'))");
  if (!others.with(resource).step()) return;
  const MemoryPlace place = memory_place(file, resource);
  // A texture's uses have no bytes.
  Statement writes = file.prepare(
      "SELECT event FROM uses WHERE resource = ?1 AND writes"
      " AND ifnull(start < ?3, 1) AND ifnull(start + size > ?2, 1)");
  do {
    const Range shared{others.number(1), others.number(2)};
    const Range spoiled = place.is_buffer ? shared : Range{0, place.first_of(0, place.planes)};
    const uint64_t start = others.number(3);
    for (writes.with(others.integer(0), shared.first - start, shared.end - start); writes.step();) {
      changes.push_back({.type = ResourceChange::Type::PossibleWrite,
                         .event = writes.number(0),
                         .kind = "overlap",
                         .start = spoiled.first,
                         .end = spoiled.end});
    }
  } while (others.step());
}

// Takes out of the shaders' writes what the GPU showed them to have left as it was.
void leave_out_unchanged(const FrameFile& file, std::span<const ObjectId> group,
                         std::vector<ResourceChange>& changes) {
  std::map<uint64_t, RangeSet> unchanged;  // By event.
  Statement row = file.prepare(
      "SELECT event, mip, plane, slice + start, count FROM unchanged WHERE resource = ?");
  for (const ObjectId resource : group) {
    std::optional<MemoryPlace> place;
    for (row.with(resource); row.step();) {
      if (!place) place = memory_place(file, resource);
      const uint64_t first =
          place->start + place->first_of(row.number(1), row.number(2)) + row.number(3);
      unchanged[row.number(0)].add({first, first + row.number(4)});
    }
  }
  if (unchanged.empty()) return;
  for (ResourceChange& change : std::exchange(changes, {})) {
    const auto seen = unchanged.find(change.event);
    if (seen == unchanged.end() || (change.kind != "read_write" && change.kind != "counter")) {
      changes.push_back(std::move(change));
      continue;
    }
    for (const Range rest : seen->second.missing({change.start, change.end})) {
      ResourceChange& part = changes.emplace_back(change);
      std::tie(part.start, part.end) = std::pair(rest.first, rest.end);
    }
  }
}

}  // namespace

uint64_t MemoryPlace::slices_at(uint64_t mip) const {
  return is_volume ? std::max<uint64_t>(slices >> std::min(mip, kMostMips), 1) : slices;
}

bool ResourceChange::can_be_redone() const {
  constexpr std::array<std::string_view, 7> kOthers{"tile",    "gap",     "aliasing", "overlap",
                                                    "mapping", "discard", "scratch"};
  return !is_copy() && !std::ranges::contains(kOthers, kind);
}

uint64_t MemoryPlace::first_of(const Region& region) const {
  if (is_buffer) return region.first;
  const uint64_t index = region.subresource / std::max<uint64_t>(mips, 1);
  return first_of(region.subresource - index * mips, index / layers()) + index % layers() +
         region.first;
}

Region MemoryPlace::slice_at(ObjectId texture, uint64_t mip, uint64_t slice, uint64_t plane) const {
  return {.resource = texture,
          .subresource =
              static_cast<uint32_t>(mip + mips * (plane * layers() + (is_volume ? 0 : slice))),
          .first = is_volume ? slice : 0};
}

MemoryPlace memory_place(const FrameFile& file, ObjectId resource) {
  require_id(file, "resources", "resource", std::to_underlying(resource));
  Statement row = file.prepare(
      "SELECT id, dimension, coalesce(heap, id), start, width, format, mips, slices, depth"
      " FROM resources LEFT JOIN placements ON resource = id WHERE id = ?");
  row.with(resource).step();
  if (row.string(1) == "buffer") {
    return {
        .memory = row.integer(2), .is_buffer = true, .start = row.number(3), .size = row.number(4)};
  }
  return {.memory = row.integer(0),
          .mips = std::min(row.number(6), kMostMips),
          .planes = plane_count(format_or_unknown(row.string(5))),
          .slices = std::max(row.number(7), row.number(8)),
          .is_volume = row.number(8) > 1};
}

std::vector<std::vector<ObjectId>> overlapping_groups(const FrameFile& file, int64_t heap) {
  Statement row = file.prepare(
      "SELECT id, start, width FROM placements JOIN resources ON id = resource"
      " WHERE heap = ? AND dimension = 'buffer' ORDER BY start");
  std::vector<std::vector<ObjectId>> groups;
  uint64_t end = 0;
  for (row.with(heap); row.step();) {
    const auto start = row.number(1);
    if (groups.empty() || start >= end) groups.emplace_back();
    groups.back().push_back(row.number<ObjectId>(0));
    end = std::max(end, start + row.number(2));
  }
  return groups;
}

std::vector<ResourceChange> ChangeReader::changes_of(std::span<const ObjectId> group) {
  if (!row_) row_.emplace(file_.prepare(kChanges));
  std::vector<ResourceChange> changes;
  for (const ObjectId resource : group) {
    add_changes(file_, *row_, resource, only_event_, changes);
    add_overlaps(file_, resource, changes);
  }
  if (unchanged_ == IdleWrites::LeftOut) leave_out_unchanged(file_, group, changes);
  // Within a phase, a copy shows the bytes whatever else happened to them.
  std::ranges::stable_sort(changes, {}, [](const ResourceChange& change) {
    return std::tuple(change.event, change.phase, change.is_copy(),
                      change.type == ResourceChange::Type::PossibleWrite);
  });
  const auto adds_nothing = [](const ResourceChange& a, const ResourceChange& b) {
    return a.kind == "overlap" && b.kind == "overlap" && a.start == b.start && a.end == b.end;
  };
  changes.erase(std::ranges::unique(changes, adds_nothing).begin(), changes.end());
  return changes;
}

}  // namespace fp
