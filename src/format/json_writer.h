// Writes JSON as it goes, without building a tree first.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace fp {

class JsonWriter {
 public:
  // The next value's key, which must need no escapes. Null, as in an array, is no key.
  JsonWriter& key(const char* name);

  void open(char bracket);
  void close(char bracket);
  void literal(std::string_view json);
  // What is not UTF-8 becomes U+FFFD.
  void string(std::string_view text);
  // JSON has no numbers for "NaN", "Infinity" and "-Infinity", so they are those strings.
  void real(float value);

  std::string take() { return std::move(json_); }

 private:
  std::string json_;
  bool after_value_ = false;
};

}  // namespace fp
