#include "selection/selection.h"

#include <algorithm>

#include "format/setting_values.h"
#include "model/added_ids.h"

namespace fp::edit {
namespace {

constexpr std::string_view kWork = R"(
  SELECT e.id, d.kind, pass, marker, pipeline
  FROM event_rows e JOIN call_names c ON c.id = e.call LEFT JOIN draw_rows d ON event = e.id
  WHERE d.kind IS NOT NULL OR c.kind = 'transfer'
  ORDER BY e.id)";

// 0 stands for none.
bool allows(const std::vector<Interval>& intervals, uint64_t number) {
  return intervals.empty() || std::ranges::any_of(intervals, [&](const Interval& each) {
           return number != 0 && each.first <= number && number <= each.last;
         });
}

bool needs_a_draw(const Rule& rule) { return rule.verb == Verb::State || rule.verb == Verb::Solid; }

std::string why_unchanged(const Rule& rule, Stage replaced) {
  const Constant& constant = rule.constant;
  switch (rule.verb) {
    case Verb::Replace: return text("has a {}", stage_name(replaced));
    case Verb::Solid: return "draws to a colour target";
    case Verb::Set:
      if (constant.name.empty()) return text("uses b{} of space {}", constant.slot, constant.space);
      return text(
          "uses a constant named {}; `frameproof draw` shows the names, and a shader without them "
          "needs register=",
          constant.name);
    default: return "can be replayed";
  }
}

}  // namespace

Selection::Selection(const FrameFile& file) : file_(file) {
  for (Statement row = file.prepare(kWork); row.step();) {
    const Kind kind = row.is_null(1)            ? Kind::Transfer
                      : row.string(1) == "draw" ? Kind::Draw
                                                : Kind::Dispatch;
    work_.push_back({row.integer(0), kind, row.integer(2), row.integer(3), row.integer(4)});
  }
}

std::vector<Selected> Selection::events_of(const Rule& rule) const {
  const Selector& selector = rule.selector;
  const std::vector<int64_t> markers = markers_with(rule);
  std::vector<std::vector<int64_t>> pipelines;
  for (const auto& entry : selector.shaders) pipelines.push_back(pipelines_with(rule, entry.first));
  const bool takes_transfers = rule.verb == Verb::Skip && !selector.events.empty();

  std::vector<Selected> found;
  for (const Work& work : work_) {
    const auto has_pipeline = [&](const auto& ids) {
      return std::ranges::binary_search(ids, work.pipeline);
    };
    if ((work.kind != Kind::Transfer || takes_transfers) &&
        (work.kind == Kind::Draw || !needs_a_draw(rule)) && allows(selector.events, work.event) &&
        allows(selector.passes, work.pass) && allows(selector.pipelines, work.pipeline) &&
        (selector.marker.empty() || std::ranges::binary_search(markers, work.marker)) &&
        std::ranges::all_of(pipelines, has_pipeline)) {
      found.push_back({work.event, work.kind == Kind::Draw});
    }
  }
  if (found.empty()) rule.refuse("it matches nothing: " + why_none(rule));
  return found;
}

// With those inside them, in order. A parent has a lower id than its children.
std::vector<int64_t> Selection::markers_with(const Rule& rule) const {
  const std::string& part = rule.selector.marker;
  std::vector<int64_t> ids;
  if (part.empty()) return ids;
  for (Statement row = file_.prepare("SELECT id, parent, name FROM markers ORDER BY id");
       row.step();) {
    if (std::ranges::binary_search(ids, row.integer(1)) || lower_case(row.string(2)).contains(part))
      ids.push_back(row.integer(0));
  }
  if (ids.empty()) rule.refuse(text("it matches nothing: no marker has '{}' in its name", part));
  return ids;
}

std::vector<int64_t> Selection::pipelines_with(const Rule& rule, Stage stage) const {
  Statement rows = file_.prepare(
      "SELECT pipeline, shader FROM pipeline_shaders WHERE stage = ? AND shader GLOB ? || '*'");
  std::vector<int64_t> ids;
  for (const std::string& digits : rule.selector.shaders.at(stage)) {
    std::string hash;
    for (rows.with(stage_name(stage), std::string_view(digits)); rows.step();) {
      if (!hash.empty() && hash != rows.string(1)) {
        rule.refuse(
            text("both {} and {} start with {}; give more digits", hash, rows.string(1), digits));
      }
      hash = rows.string(1);
      ids.push_back(rows.integer(0));
    }
    if (hash.empty()) {
      rule.refuse(
          text("it matches nothing: no {} has a hash that starts with {}; "
               "`frameproof shaders` lists them",
               stage_name(stage), digits));
    }
  }
  std::ranges::sort(ids);
  return ids;
}

std::string Selection::why_none(const Rule& rule) const {
  const std::vector<Interval>& events = rule.selector.events;
  std::string why = text("no {} meets its selectors; `frameproof draws` lists them",
                         needs_a_draw(rule) ? "draw" : "draw or dispatch");
  if (events.size() != 1 || events[0].size() != 1) return why;
  const std::string call = file_.call_at(events[0].first);
  if (call.empty()) return text("there is no event {}", events[0].first);
  return text("event {} is {}, and {}", events[0].first, call, why);
}

void refuse_as_idle(const Rule& rule, Stage replaced) {
  rule.refuse("it matches nothing: no event that it selects " + why_unchanged(rule, replaced));
}

uint64_t first_free_id(const FrameFile& file) {
  Statement highest = file.prepare(
      "SELECT max(id) FROM (SELECT id FROM resources UNION ALL SELECT id FROM pipelines"
      " UNION ALL SELECT id FROM checkpoints UNION ALL SELECT id FROM contents)");
  highest.step();
  return align_up(highest.integer(0) + uint64_t{1}, kAddedIdBlock);
}

}  // namespace fp::edit
