#include "report/edit_report.h"

#include <bit>
#include <cmath>

#include <ranges>
#include "base/characters.h"
#include "base/text.h"
#include "model/print_text.h"
#include "report/output.h"

namespace fp {
namespace {

std::string_view type_name(PrintType type) {
  return type == PrintType::Float ? "float" : type == PrintType::Int ? "int" : "uint";
}

// JSON has no number for a NaN or an infinity.
Json printed_json(PrintType type, uint32_t word) {
  const std::string digits = printed_text(type, word);
  const bool is_number = type != PrintType::Float || std::isfinite(std::bit_cast<float>(word));
  return is_number ? Json::parse(digits) : Json(digits);
}

// One note for each cause, about the first event that has it.
std::vector<std::string> prints_left_out(const EditResults& edits) {
  std::vector<std::string> notes;
  const auto add = [&](std::optional<Thread> EventPrints::* cause, auto words) {
    auto events = edits.prints | std::views::filter([&](const auto& each) {
                    return (each.second.*cause).has_value();
                  });
    if (events.empty()) return;
    const auto others = std::ranges::distance(events) - 1;
    notes.push_back(text("At event {}{} {}", events.front().first,
                         others > 0 ? text(", and {} more,", others) : "",
                         words(*(events.front().second.*cause))));
  };
  add(&EventPrints::outside, why_outside);
  add(&EventPrints::overflowed, why_overflowed);
  return notes;
}

}  // namespace

void print_edits(const EditResults& edits) {
  for (const auto& [rule, events] : edits.rules) {
    print_line(text("{}: {}", escaped(rule), count_text(events, "event")));
  }
  Table table({{"Event", Align::Right}, {"Thread"}, {"Line", Align::Right}, {"Value"}});
  bool any = false;
  for (const auto& [event, found] : edits.prints) {
    for (const Print& each : found.prints) {
      table.add({text("{}", event), printer_text(each.thread), text("{}", each.line),
                 printed_values(each)});
      any = true;
    }
  }
  if (any) table.print();
  for (const std::string& note : prints_left_out(edits)) print_line(note);
}

void add_edits_json(const EditResults& edits, Json& report) {
  Json rules = Json::array();
  for (const auto& [rule, events] : edits.rules) {
    rules.push_back({{"rule", rule}, {"events", events}});
  }
  Json prints = Json::array();
  for (const auto& [event, found] : edits.prints) {
    for (const Print& each : found.prints) {
      Json values = Json::array();
      for (const uint32_t word : each.words) values.push_back(printed_json(each.type, word));
      prints.push_back({{"event", event},
                        {"thread", each.thread},
                        {"line", each.line},
                        {"type", type_name(each.type)},
                        {"values", std::move(values)}});
    }
  }
  report["rules"] = std::move(rules);
  report["prints"] = std::move(prints);
  report["prints_left_out"] = prints_left_out(edits);
}

}  // namespace fp
