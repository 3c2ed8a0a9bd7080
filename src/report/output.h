// Prints results: lines, tables and JSON on standard output, and notes on standard error.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/json_rows.h"

namespace fp {

// These print text as it is: pass whatever came from a capture through escaped() first.
void print(std::string_view text);
void print_line(std::string_view line);

// Throws if anything printed was lost, as on a full disk. Call it before another process prints.
void flush_output();

// "frameproof: MESSAGE" on standard error, escaped but for its line breaks.
void print_note(std::string_view message) noexcept;

// In columns. Empty if standard output goes to a file or a pipe.
std::optional<size_t> terminal_width();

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
