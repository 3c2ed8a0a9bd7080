#include "inspect/line_up.h"

#include <algorithm>
#include <dtl/dtl.hpp>
#include <ranges>
#include <span>

namespace fp {
namespace {

// Finding what two lists share takes quadratic time at worst, so it looks only so far at once.
constexpr size_t kLookAhead = 1024;

// The calls on a buffer that a rule added only carry out its edit.
constexpr std::string_view kLinedEvents = R"(
  WITH added AS (SELECT id FROM resources WHERE name GLOB 'Frameproof: *')
  SELECT e.id, c.name, marker, submission, queue_type, d.event, pass,
         c.name || ' ' || coalesce(p.name, '') || ' ' || coalesce(vertices, ''), c.kind = 'fence'
  FROM event_rows e CROSS JOIN call_names c ON c.id = e.call
  LEFT JOIN submissions s ON s.id = submission LEFT JOIN draw_rows d ON d.event = e.id
  LEFT JOIN pipelines p ON p.id = pipeline
  WHERE e.id >= ? AND e.id < ?
  AND e.call IN (SELECT id FROM call_names WHERE kind NOT IN ('nothing', 'state', 'marker'))
  AND e.id NOT IN (SELECT event FROM barriers WHERE resource IN added
                   UNION SELECT event FROM call_uses WHERE resource IN added)
  ORDER BY e.id)";

using LinedEvents = std::span<const LinedEvent>;

// The places of those that are alike, in order.
std::vector<std::pair<size_t, size_t>> common_events(LinedEvents a, LinedEvents b) {
  const auto likenesses = [](LinedEvents events) {
    std::vector<size_t> all(events.size());
    std::ranges::transform(events, all.begin(), &LinedEvent::likeness);
    return all;
  };
  dtl::Diff<size_t> diff(likenesses(a), likenesses(b));
  diff.compose();
  std::vector<std::pair<size_t, size_t>> places;
  for (const auto& [likeness, edit] : diff.getSes().getSequence()) {
    if (edit.type == dtl::SES_COMMON) places.emplace_back(edit.beforeIdx - 1, edit.afterIdx - 1);
  }
  return places;
}

void pair_in_step(LinedEvents a, LinedEvents b, std::vector<EventPair>& pairs) {
  for (size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
    if (i < a.size() && i < b.size() && a[i].call == b[i].call) {
      pairs.push_back({&a[i], &b[i]});
      continue;
    }
    if (i < a.size()) pairs.push_back({.a = &a[i]});
    if (i < b.size()) pairs.push_back({.b = &b[i]});
  }
}

void pair_group(LinedEvents a, LinedEvents b, std::vector<EventPair>& pairs) {
  while (!a.empty() && !b.empty() &&
         !std::ranges::equal(a, b, {}, &LinedEvent::call, &LinedEvent::call)) {
    const LinedEvents near_a = a.first(std::min(a.size(), kLookAhead));
    const LinedEvents near_b = b.first(std::min(b.size(), kLookAhead));
    auto places = common_events(near_a, near_b);
    // The later ones may have a better partner beyond what was looked at.
    if (std::max(a.size(), b.size()) > kLookAhead) places.resize((places.size() + 1) / 2);
    std::pair<size_t, size_t> done;
    for (const auto& [in_a, in_b] : places) {
      pair_in_step(a.first(in_a).subspan(done.first), b.first(in_b).subspan(done.second), pairs);
      pairs.push_back({&a[in_a], &b[in_b]});
      done = {in_a + 1, in_b + 1};
    }
    if (places.empty()) {
      pair_in_step(near_a, near_b, pairs);
      done = {near_a.size(), near_b.size()};
    }
    a = a.subspan(done.first);
    b = b.subspan(done.second);
  }
  pair_in_step(a, b, pairs);
}

}  // namespace

std::set<std::string> marker_names(const FrameFile& file) {
  std::set<std::string> names;
  for (Statement row = file.prepare("SELECT name FROM markers"); row.step();)
    names.insert(row.string(0));
  return names;
}

std::vector<LinedEvent> lined_events(const FrameFile& file, Range events) {
  std::vector<LinedEvent> all;
  Statement row = file.prepare(kLinedEvents);
  for (row.with(events.first, events.end); row.step();) {
    all.push_back({.event = row.number(0),
                   .call = row.string(1),
                   .marker = row.number<MarkerId>(2),
                   .submission = row.number(3),
                   .queue_type = row.string(4),
                   .is_draw = !row.is_null(5),
                   .pass = row.optional<uint64_t>(6),
                   .likeness = hash_bytes(row.bytes(7)).low,
                   .is_fence = row.integer(8) != 0});
  }
  return all;
}

EventGroups group_events(const FrameFile& file, std::vector<std::vector<LinedEvent>> parts,
                         const std::set<std::string>& markers_of_other) {
  const MarkerTree markers(file);
  EventGroups groups;
  std::vector<LinedEvent>* group = nullptr;  // Of the event before.
  for (LinedEvent& event : parts | std::views::join) {
    if (!group || group->back().marker != event.marker ||
        group->back().queue_type != event.queue_type) {
      std::vector<std::string> key = markers.path_names(event.marker);
      for (std::string& name : key) {
        if (markers_of_other.contains(name)) continue;
        std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
      }
      key.push_back(event.queue_type);
      group = &groups[key];
    }
    group->push_back(std::move(event));
  }
  return groups;
}

std::vector<EventPair> line_up(const EventGroups& a, const EventGroups& b) {
  std::vector<EventPair> pairs;
  for (const auto& [key, events] : a) {
    const auto twin = b.find(key);
    pair_group(events, twin == b.end() ? LinedEvents() : twin->second, pairs);
  }
  for (const auto& [key, events] : b) {
    if (!a.contains(key)) pair_group({}, events, pairs);
  }

  // What only `b` has goes after the latest event before it that both have.
  using Place = std::pair<uint64_t, uint64_t>;
  std::vector<Place> twins{{0, 0}};
  if (!std::ranges::all_of(pairs, &EventPair::a)) {
    for (const EventPair& pair : pairs) {
      if (pair.a && pair.b) twins.emplace_back(pair.b->event, pair.a->event);
    }
    std::ranges::sort(twins);
  }
  const auto place_of = [&](const EventPair& pair) {
    if (pair.a) return Place(pair.a->event, 0);
    return Place(
        std::prev(std::ranges::upper_bound(twins, pair.b->event, {}, &Place::first))->second,
        pair.b->event);
  };
  std::vector<std::pair<Place, EventPair>> placed;
  placed.reserve(pairs.size());
  for (const EventPair& pair : pairs) placed.emplace_back(place_of(pair), pair);
  std::ranges::stable_sort(placed, {}, &decltype(placed)::value_type::first);
  std::ranges::copy(placed | std::views::values, pairs.begin());
  return pairs;
}

}  // namespace fp
