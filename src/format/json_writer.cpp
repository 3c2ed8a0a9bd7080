#include "format/json_writer.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace fp {

JsonWriter& JsonWriter::key(const char* name) {
  if (name) {
    literal("\"");
    json_.append(name).append("\":");
    after_value_ = false;
  }
  return *this;
}

void JsonWriter::open(char bracket) {
  literal({&bracket, 1});
  after_value_ = false;
}

void JsonWriter::close(char bracket) {
  json_ += bracket;
  after_value_ = true;
}

void JsonWriter::literal(std::string_view json) {
  if (after_value_) json_ += ',';
  json_ += json;
  after_value_ = true;
}

void JsonWriter::string(std::string_view text) {
  // Nearly all are addresses and the names of constants.
  const auto is_word = [](unsigned char letter) {
    return letter < 128 && (std::isalnum(letter) || letter == '_');
  };
  if (std::ranges::all_of(text, is_word)) {
    literal("\"");
    json_.append(text) += '"';
    return;
  }
  literal(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void JsonWriter::real(float value) {
  if (std::isnan(value)) return string("NaN");
  if (std::isinf(value)) return string(value > 0 ? "Infinity" : "-Infinity");
  literal(text("{}", value));
}

}  // namespace fp
