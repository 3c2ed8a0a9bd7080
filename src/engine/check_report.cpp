#include "engine/check_report.h"

#include <algorithm>

#include "engine/backends.h"
#include "engine/runtime_jobs.h"
#include "engine/value_check.h"
#include "inspect/markers.h"
#include "inspect/use_json.h"
#include "store/resource_names.h"

namespace fp {
namespace {

Json findings_json(const FrameFile& file, std::span<const Finding> findings) {
  const MarkerTree markers(file);
  Statement event = file.prepare("SELECT call, marker FROM events WHERE id = ?");
  Statement resource =
      file.prepare(text("SELECT {} FROM resources WHERE id = ?1", resource_name_sql("?1", "?2")));
  const auto call_at = [&](EventSite site) {
    return event.with(site.event).step() ? Json(event.string(0)) : Json();
  };
  Json all = Json::array();
  for (const Finding& finding : findings) {
    const bool in_marker = event.with(finding.at.event).step() && !event.is_null(1);
    const Json path =
        in_marker ? markers.path_names(event.number<MarkerId>(1)) : std::vector<std::string>();
    all.push_back(
        {{"kind", kFindingKinds.at(std::to_underlying(finding.kind)).name},
         {"certain", finding.certain},
         {"event", finding.at.event},
         {"call", call_at(finding.at)},
         {"markers", path},
         {"earlier_event", finding.earlier.event != 0 ? Json(finding.earlier.event) : Json()},
         {"earlier_call", call_at(finding.earlier)},
         {"resource", finding.resource != ObjectId::None ? Json(finding.resource) : Json()},
         {"resource_name", resource.with(finding.resource, finding.at.event).step()
                               ? Json(resource.string(0))
                               : Json()},
         {"shader", finding.shader ? Json(to_hex(*finding.shader)) : Json()},
         {"checkpoint", or_null(finding.checkpoint)},
         {"count", finding.count},
         {"last_event", finding.last_event},
         {"message", finding.message}});
    add_thread(all.back(), finding.thread);
    add_code(all.back(), finding.code);
  }
  return all;
}

// What the layer says as a list is submitted may be about the capture's own copies in it.
void add_messages(const FrameFile& file, const CheckFilter& filter, std::span<const int64_t> chosen,
                  Findings& findings) {
  Statement row = file.prepare(
      "SELECT event, severity != 'warning' AND call != 'ExecuteCommandLists', number, severity, "
      "text"
      " FROM messages JOIN events e ON e.id = event ORDER BY event");
  while (row.step()) {
    const int64_t event = row.integer(0);
    const bool is_chosen = !filter.limits_events() || std::ranges::binary_search(chosen, event);
    findings.add({.kind = FindingKind::DebugLayer,
                  .certain = row.integer(1) != 0,
                  .at = {.event = event, .chosen = is_chosen},
                  .detail = row.number(2)},
                 [&] { return text("{} {}: {}", row.string(3), row.number(2), row.string(4)); });
  }
}

// What running found replaces what the calls alone made of the same fault.
Json add_run(const CheckedShaders& run, std::vector<Finding>& all) {
  for (Finding found : run.findings) {
    const auto is_same = [&](const Finding& each) {
      return !each.thread && each.kind == found.kind && each.at.event == found.at.event &&
             each.resource == found.resource;
    };
    found.certain |= std::ranges::any_of(
        all, [&](const Finding& each) { return is_same(each) && each.certain; });
    std::erase_if(all, is_same);
    all.push_back(std::move(found));
  }
  std::ranges::stable_sort(
      all, {}, [](const Finding& each) { return std::pair(!each.certain, each.at.event); });
  Json left_out = Json::array();
  for (const auto& [event, why] : run.left_out)
    left_out.push_back({{"event", event}, {"reason", why}});
  return {{"draws", run.calls}, {"left_out", left_out}};
}

}  // namespace

Json check_report(const FrameFile& file, const CheckFilter& filter, uint64_t limit,
                  const ShaderRunner& run_shaders) {
  Findings findings;
  const CheckedCalls calls = backend_of(file).check_calls(file, filter, findings);
  const uint64_t checkpoints = check_values(file, filter, calls.chosen, findings);
  add_messages(file, filter, calls.chosen, findings);
  const std::string layer = file.meta("debug_layer");

  std::vector<Finding> all = findings.sorted();
  Json run;
  if (run_shaders) run = add_run(run_shaders({file.path().string(), calls.chosen}), all);
  std::erase_if(all, [&](const Finding& finding) {
    return !filter.allows(finding.kind) || (filter.certain_only && !finding.certain);
  });
  const auto certain = static_cast<size_t>(std::ranges::count_if(all, &Finding::certain));
  const int64_t events = filter.limits_events() ? std::ssize(calls.chosen) : file.count("events");
  return {{"file", file.path().string()},
          {"certain", certain},
          {"possible", all.size() - certain},
          {"checked",
           {{"events", events}, {"draws", calls.chosen.size()}, {"checkpoints", checkpoints}}},
          {"checkpoints", file.count("checkpoints")},
          {"draws_checked_in_part", calls.in_part},
          {"enhanced_barriers", calls.has_enhanced_barriers},
          {"debug_layer", layer.empty() ? Json() : Json(layer == "heard")},
          {"run", run},
          {"gaps", file.count("gaps")},
          {"findings",
           findings_json(file, std::span(all).first(std::min<uint64_t>(limit, all.size())))}};
}

}  // namespace fp
