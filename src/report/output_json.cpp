#include <nlohmann/json.hpp>
#include <utility>

#include "report/output.h"

namespace fp {
namespace {

constexpr int kOneLine = -1;

// Written in ASCII, so that no character from a capture can act on a terminal.
std::string dumped(const Json& value, int indent) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

}  // namespace

void print_json(const Json& value) { print_line(dumped(value, 2)); }

void JsonArray::add(const Json& element) {
  print(std::exchange(started_, true) ? ",\n  " : "[\n  ");
  print(dumped(element, kOneLine));
}

void JsonArray::finish() { print_line(std::exchange(started_, false) ? "\n]" : "[]"); }

}  // namespace fp
