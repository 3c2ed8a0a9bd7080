#include "inspect/line_up.h"

#include <algorithm>
#include <dtl/dtl.hpp>
#include <map>
#include <set>
#include <span>

namespace fp {
namespace {

// Finding what two lists share takes quadratic time at worst, so it looks only so far at once.
constexpr size_t kLookAhead = 1024;

// The calls on a buffer that a rule added only carry out its edit.
constexpr std::string_view kLinedEvents = R"(
  WITH added AS (SELECT id FROM resources WHERE name GLOB 'Frameproof: *')
SELECT e.id, call, marker, submission, queue_type, d.event, pass,
         call || ' ' || coalesce(p.name, '') || ' ' || coalesce(vertices, ''),
         call IN (SELECT name FROM call_names WHERE kind = 'fence')
  FROM events e LEFT JOIN submissions s ON s.id = submission LEFT JOIN draw_rows d ON d.event = e.id
  LEFT JOIN pipelines p ON p.id = pipeline
  WHERE call IN (SELECT name FROM call_names WHERE kind NOT IN ('nothing', 'state', 'marker'))
  AND e.id NOT IN (SELECT event FROM barriers WHERE resource IN added
                   UNION SELECT event FROM call_uses WHERE resource IN added)
  ORDER BY e.id)";

using Groups = std::map<std::vector<std::string>, std::vector<LinedEvent>>;
using LinedEvents = std::span<const LinedEvent>;

// By the markers around them, and their type of queue.
Groups group_events(const FrameFile& file, const FrameFile& other) {
  std::set<std::string> other_names;
  for (Statement row = other.prepare("SELECT name FROM markers"); row.step();) {
    other_names.insert(row.string(0));
  }
  const MarkerTree markers(file);
  Groups groups;
  for (Statement row = file.prepare(kLinedEvents); row.step();) {
    LinedEvent event{row.number(0),      row.string(1),   row.number<MarkerId>(2),   row.number(3),
                     row.string(4),      !row.is_null(5), row.optional<uint64_t>(6), row.string(7),
                     row.integer(8) != 0};
    std::vector<std::string> key = markers.path_names(event.marker);
    for (std::string& name : key) {
      if (other_names.contains(name)) continue;
      std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
    }
    key.push_back(event.queue_type);
    groups[key].push_back(std::move(event));
  }
  return groups;
}

// The places of those that are alike, in order.
std::vector<std::pair<size_t, size_t>> common_events(LinedEvents a, LinedEvents b) {
  const auto likenesses = [](LinedEvents events) {
    std::vector<size_t> all(events.size());
    std::ranges::transform(events, all.begin(), std::hash<std::string>(), &LinedEvent::likeness);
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
      pairs.push_back({a[i], b[i]});
      continue;
    }
    if (i < a.size()) pairs.push_back({a[i], std::nullopt});
    if (i < b.size()) pairs.push_back({std::nullopt, b[i]});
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
      pairs.push_back({a[in_a], b[in_b]});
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

std::vector<EventPair> line_up(const FrameFile& a, const FrameFile& b) {
  Groups in_a = group_events(a, b);
  Groups in_b = group_events(b, a);
  for (const auto& [key, events] : in_b) in_a.try_emplace(key);
  std::vector<EventPair> pairs;
  for (const auto& [key, events] : in_a) pair_group(events, in_b[key], pairs);

  // What only `b` has goes after the latest event before it that both have.
  std::map<uint64_t, uint64_t> twins{{0, 0}};
  for (const EventPair& pair : pairs) {
    if (pair.a && pair.b) twins[pair.b->event] = pair.a->event;
  }
  std::ranges::sort(pairs, {}, [&](const EventPair& pair) {
    const uint64_t event_b = pair.b ? pair.b->event : 0;
    if (pair.a) return std::pair(pair.a->event, uint64_t{0});
    return std::pair(std::prev(twins.upper_bound(event_b))->second, event_b);
  });
  return pairs;
}

}  // namespace fp
