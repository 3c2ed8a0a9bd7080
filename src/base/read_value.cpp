#include "base/read_value.h"

#include <charconv>
#include <limits>

#include "base/error.h"

namespace fp {
namespace {

template <class T>
T whole_number(std::string_view name, const std::string& word) {
  T value = 0;
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  if (error == std::errc::result_out_of_range) {
    bad_input("{} is too large for {}: the most is {}", word, name, std::numeric_limits<T>::max());
  }
  if (error != std::errc() || stop != end) {
    bad_input("{} takes a whole number that is not negative, but got '{}'", name, word);
  }
  return value;
}

}  // namespace

void read_value(std::string_view, const std::string& word, std::string& into) { into = word; }

void read_value(std::string_view name, const std::string& word, std::filesystem::path& into) {
  if (word.empty()) bad_input("{} takes a path, but got an empty word", name);
  into = word;
}

void read_value(std::string_view name, const std::string& word, uint32_t& into) {
  into = whole_number<uint32_t>(name, word);
}

void read_value(std::string_view name, const std::string& word, uint64_t& into) {
  into = whole_number<uint64_t>(name, word);
}

}  // namespace fp
