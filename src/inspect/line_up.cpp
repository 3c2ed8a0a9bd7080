#include "inspect/line_up.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace fp {
namespace {

constexpr size_t kLookAhead = 256;

constexpr std::string_view kActions = R"(
  SELECT e.id, call, marker, submission, queue_type, d.event, pass,
         call || ' ' || coalesce(p.name, '') || ' ' || coalesce(vertices, '')
  FROM events e LEFT JOIN submissions s ON s.id = submission LEFT JOIN draw_rows d ON d.event = e.id
  LEFT JOIN pipelines p ON p.id = pipeline
  WHERE call NOT GLOB 'SetGraphicsRoot*' AND call NOT GLOB 'SetComputeRoot*' AND call NOT IN (
    'SetPipelineState', 'SetDescriptorHeaps', 'IASetVertexBuffers', 'IASetIndexBuffer',
    'IASetPrimitiveTopology', 'SOSetTargets', 'OMSetRenderTargets', 'OMSetBlendFactor',
    'OMSetStencilRef', 'RSSetViewports', 'RSSetScissorRects', 'ClearState', 'Reset', 'Close',
    'ExecuteCommandLists', 'ExecuteBundle', 'BeginEvent', 'EndEvent', 'SetMarker')
  ORDER BY e.id)";

using Groups = std::map<std::vector<std::string>, std::vector<LinedEvent>>;
using LinedEvents = std::span<const LinedEvent>;

// By the markers around them, and their type of queue.
Groups group_actions(const FrameFile& file, const FrameFile& other) {
  std::set<std::string> other_names;
  for (Statement row = other.prepare("SELECT name FROM markers"); row.step();) {
    other_names.insert(row.string(0));
  }
  const MarkerTree markers(file);
  Groups groups;
  for (Statement row = file.prepare(kActions); row.step();) {
    LinedEvent action{static_cast<uint64_t>(row.integer(0)),
                      row.string(1),
                      static_cast<MarkerId>(row.integer(2)),
                      static_cast<uint64_t>(row.integer(3)),
                      row.string(4),
                      !row.is_null(5),
                      row.optional<uint64_t>(6),
                      row.string(7)};
    std::vector<std::string> key = markers.path_names(action.marker);
    for (std::string& name : key) {
      if (other_names.contains(name)) continue;
      std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
    }
    key.push_back(action.queue_type);
    groups[key].push_back(std::move(action));
  }
  return groups;
}

// How many to skip on each side to reach the nearest two that are alike.
std::pair<size_t, size_t> distance_to_match(LinedEvents a, LinedEvents b) {
  for (size_t sum = 1; sum < std::min(kLookAhead, a.size() + b.size()); ++sum) {
    for (size_t i = 0; i <= sum && i < a.size(); ++i) {
      if (sum - i < b.size() && a[i].likeness == b[sum - i].likeness) return {i, sum - i};
    }
  }
  return {1, 1};
}

void pair_group(LinedEvents a, LinedEvents b, std::vector<EventPair>& pairs) {
  while (!a.empty() && !b.empty()) {
    const bool in_step =
        a[0].likeness == b[0].likeness || (a[0].call == b[0].call && a.size() == b.size());
    const auto [skip_a, skip_b] =
        in_step ? std::pair<size_t, size_t>(1, 1) : distance_to_match(a, b);
    for (size_t i = 0; i < std::max(skip_a, skip_b); ++i) {
      if (i < skip_a && i < skip_b && a[i].call == b[i].call) {
        pairs.push_back({a[i], b[i]});
        continue;
      }
      if (i < skip_a) pairs.push_back({a[i], std::nullopt});
      if (i < skip_b) pairs.push_back({std::nullopt, b[i]});
    }
    a = a.subspan(skip_a);
    b = b.subspan(skip_b);
  }
  for (const LinedEvent& action : a) pairs.push_back({action, std::nullopt});
  for (const LinedEvent& action : b) pairs.push_back({std::nullopt, action});
}

}  // namespace

std::vector<EventPair> line_up(const FrameFile& a, const FrameFile& b) {
  Groups in_a = group_actions(a, b);
  Groups in_b = group_actions(b, a);
  for (const auto& [key, actions] : in_b) in_a.try_emplace(key);
  std::vector<EventPair> pairs;
  for (const auto& [key, actions] : in_a) pair_group(actions, in_b[key], pairs);

  // What only `b` has goes after the latest action before it that both have.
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
