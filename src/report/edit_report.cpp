#include "report/edit_report.h"

#include <bit>
#include <cmath>

#include <ranges>
#include "base/characters.h"
#include "base/text.h"
#include "report/output.h"

namespace fp {
namespace {

std::string_view type_name(PrintType type) {
  return type == PrintType::Float ? "float" : type == PrintType::Int ? "int" : "uint";
}

std::string printed_text(PrintType type, uint32_t word) {
  if (type == PrintType::Float) return text("{}", std::bit_cast<float>(word));
  return type == PrintType::Int ? text("{}", static_cast<int32_t>(word)) : text("{}", word);
}

// JSON has no number for a NaN or an infinity.
Json printed_json(PrintType type, uint32_t word) {
  const std::string digits = printed_text(type, word);
  const bool is_number = type != PrintType::Float || std::isfinite(std::bit_cast<float>(word));
  return is_number ? Json::parse(digits) : Json(digits);
}

std::string printer_text(const Thread& thread) {
  return text("{},{},{}", thread[0], thread[1], thread[2]);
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
                         words(printer_text(*(events.front().second.*cause)))));
  };
  add(&EventPrints::outside, [](const std::string& thread) {
    return text("other threads printed too, such as {0}; to see it, add threads={0}", thread);
  });
  add(&EventPrints::overflowed, [](const std::string& thread) {
    return text("thread {} printed more than the {} values that are kept", thread,
                kPrintsPerThread);
  });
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
      std::vector<std::string> values;
      for (const uint32_t word : each.words) values.push_back(printed_text(each.type, word));
      table.add({text("{}", event), printer_text(each.thread), text("{}", each.line),
                 joined(values, ", ")});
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
