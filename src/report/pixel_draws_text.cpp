#include "report/pixel_draws_text.h"

#include <algorithm>
#include "report/json_text.h"
#include "report/output.h"
#include "report/provenance_text.h"

namespace fp {
namespace {

std::string channels_text(const Json& value) {
  std::vector<std::string> parts;
  for (const Json& each : value)
    parts.push_back(each.is_number_float() ? text("{:.5g}", each.get<double>()) : plain_text(each));
  return joined(parts, " ");
}

std::string texel_text(const Json& draw, const std::string& key) {
  const Json& bytes = draw[key + "_bytes"];
  return bytes.is_null() ? "?" : draw[key].is_null() ? plain_text(bytes) : channels_text(draw[key]);
}

Row fragment_row(const Json& fragment) {
  const auto number = [&](const char* key) {
    return fragment[key].is_null() ? "?" : plain_text(fragment[key]);
  };
  const std::string result = fragment["result"];
  return {"",
          text("  primitive {}, instance {}", number("primitive"), number("instance")),
          result == "passed" || result == "unknown" ? result : "failed: " + result,
          channels_text(fragment["after"]),
          channels_text(fragment["output"]),
          number("depth")};
}

std::string outcome_text(const Json& draw) {
  if (draw["changed"].is_null()) return "?";
  return draw["changed"] == true ? "changed" : "unchanged";
}

}  // namespace

void print_pixel_draws(const Json& draws) {
  if (draws.empty()) return print_line("Nothing in the capture writes that texel.");
  Table table({{"EVENT", Align::Right},
               {"CALL"},
               {"RESULT"},
               {"AFTER"},
               {"SHADER OUTPUT"},
               {"DEPTH"},
               {"MARKER"}});
  std::string last;
  for (const Json& draw : draws) {
    const std::string before = texel_text(draw, "before");
    if (before != std::exchange(last, texel_text(draw, "after")))
      table.add({"", "before", "", before});
    const std::string call =
        draw["kind"] == "pass" ? "pass " + plain_text(draw["pass"]) : plain_text(draw["call"]);
    table.add({plain_text(draw["event"]),
               draw["command"].is_null()
                   ? call
                   : text("{}, command {}", call, plain_text(draw["command"])),
               outcome_text(draw), last, "",
               draw["depth"].is_null() ? "" : plain_text(draw["depth"]["after"]),
               path_text(draw["markers"])});
    for (const Json& fragment : draw["fragments"]) table.add(fragment_row(fragment));
  }
  table.print();
  std::vector<Json> told;
  for (const Json& draw : draws) {
    if (!draw["note"].is_null())
      print_note(text("event {}: {}", plain_text(draw["event"]), plain_text(draw["note"])));
    if (!std::ranges::contains(told, draw["replay"]))
      print_provenance(told.emplace_back(draw["replay"]));
  }
}

}  // namespace fp
