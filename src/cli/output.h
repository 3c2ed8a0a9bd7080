// Prints results: lines, tables and JSON on standard output, and notes on standard error.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fp {

// These print text as it is: pass whatever came from a capture through escaped() first.
void print(std::string_view text);
void print_line(std::string_view line);

// Throws if anything printed was lost, as on a full disk. Call it before another process prints.
void flush_output();

// "frameproof: MESSAGE" on standard error, escaped but for its line breaks.
void print_note(std::string_view message) noexcept;

// Makes text safe for a terminal: control characters, those that reverse the direction of text,
// and bytes that are not UTF-8 are spelled out, as \n, \x1b or \u202e.
std::string escaped(std::string_view text);

// As "512 B" or "1.5 MiB".
std::string size_text(uint64_t bytes);

// As "1 pass" or "3 passes". The plural is the noun with an s unless given.
std::string count_text(uint64_t count, std::string_view noun, std::string_view plural = {});

std::string joined(const std::vector<std::string>& parts, std::string_view separator);

enum class Align : uint8_t { Left, Right };

struct Column {
  std::string title;
  Align align = Align::Left;
  size_t width = 0;  // The least.
};

using Row = std::vector<std::string>;

// Escapes its cells and aligns them. On a terminal the widest columns of text are cut to fit.
class Table {
 public:
  explicit Table(std::vector<Column> columns);

  // So that a long listing needs little memory, it is printed in parts as it grows. Columns may
  // widen from one part to the next.
  void add(Row row);

  // Prints the rows that are not printed yet, with the titles the first time.
  void print();

 private:
  std::vector<Column> columns_;
  std::vector<Row> rows_;
};

// Keeps keys in the order given. Include <nlohmann/json.hpp> to make one.
using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become U+FFFD.
void print_json(const Json& value);

// Prints an array an element to a line, without holding it in memory.
class JsonArray {
 public:
  void add(const Json& element);
  void finish();

 private:
  bool started_ = false;
};

}  // namespace fp
