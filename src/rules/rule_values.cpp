#include "rules/rule_values.h"

#include <algorithm>
#include <ranges>

#include "format/setting_values.h"

namespace fp::edit {

constexpr uint64_t kMostThreads = 65536;

std::vector<std::string> items_of(std::string_view list) {
  std::vector<std::string> items;
  for (const auto item : std::views::split(list, ',')) {
    items.push_back(lower_case(trimmed(std::string_view(item))));
  }
  return items;
}

std::vector<Interval> intervals(std::string_view key, std::string_view list) {
  std::vector<Interval> all;
  for (const std::string_view item : items_of(list)) {
    const size_t dash = item.find('-');
    Interval& each = all.emplace_back();
    if (!reads_as(item.substr(0, dash), each.first) ||
        !reads_as(item.substr(dash + 1), each.last) || each.first > each.last) {
      bad_input("{} takes numbers and rising ranges, as 7,10-20, not '{}'", key, item);
    }
  }
  return all;
}

std::vector<double> numbers(std::string_view key, std::string_view list) {
  std::vector<double> all;
  for (std::string_view item : items_of(list)) {
    double& number = all.emplace_back();
    if (item.starts_with('+')) item.remove_prefix(1);
    if (uint32_t whole = 0; item.starts_with("0x") && reads_as(item.substr(2), whole, 16)) {
      number = whole;
    } else if (item == "true" || item == "false") {
      number = item == "true";
    } else if (!reads_as(item, number) &&
               !(item.ends_with('f') && reads_as(item.substr(0, item.size() - 1), number))) {
      bad_input("{} takes numbers, as 1,0.5,0xff, not '{}'", key, item);
    }
  }
  return all;
}

Colour colour(std::string_view value) {
  Colour channels{0, 0, 0, 1};
  if (value.starts_with('#') && (value.size() == 7 || value.size() == 9)) {
    for (size_t i = 0; i < value.size() / 2; ++i) {
      uint8_t level = 0;
      if (!reads_as(value.substr(1 + 2 * i, 2), level, 16)) bad_input("'{}' is no colour", value);
      channels[i] = level / 255.0;
    }
    return channels;
  }
  const std::vector<double> given = numbers("colour", value);
  if (given.size() > channels.size()) bad_input("a colour has at most four numbers");
  std::ranges::copy(given, channels.begin());
  return channels;
}

ThreadWindow thread_window(std::string_view value) {
  const std::vector<Interval> given = intervals("threads", value);
  ThreadWindow window{};
  if (given.size() > window.size()) bad_input("threads takes at most x, y and z, as 0-7,100");
  std::ranges::copy(given, window.begin());
  uint64_t count = 1;
  for (const Interval& axis : window) {
    if (axis.last > UINT32_MAX) bad_input("no thread has the number {}", axis.last);
    count *= axis.size();
    if (count > kMostThreads) bad_input("at most {} threads can print", kMostThreads);
  }
  return window;
}

uint8_t write_mask(std::string_view value) {
  const std::string letters = lower_case(value);
  uint8_t mask = 0;
  for (const char letter : letters == "none" ? std::string() : letters) {
    const size_t channel = std::string_view("rgba").find(letter);
    if (channel == std::string_view::npos) bad_input("write_mask takes letters of rgba, or none");
    mask |= 1 << channel;
  }
  return mask;
}

}  // namespace fp::edit
