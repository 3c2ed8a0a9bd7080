#include "report/output.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "base/characters.h"
#include "base/error.h"

namespace fp {
namespace {

constexpr size_t kGutter = 2;
constexpr size_t kRowsInPart = 10000;
constexpr size_t kNarrowestCut = 12;

constexpr int kOneLine = -1;

// Written in ASCII, so that no character from a capture can act on a terminal.
std::string dumped(const Json& value, int indent) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

[[noreturn]] void output_failed() {
  bad_input("cannot write the output: {}", std::strerror(errno));
}

std::vector<size_t> fitted_widths(const std::vector<Column>& columns, std::optional<size_t> room) {
  std::vector<size_t> widths;
  size_t total = 0;
  for (const Column& column : columns) {
    total += column.width + (widths.empty() ? 0 : kGutter);
    widths.push_back(column.width);
  }
  const auto cuttable = [&](size_t i) { return columns[i].align == Align::Left ? widths[i] : 0; };
  for (; room && total > *room; --total) {
    size_t widest = 0;
    for (size_t i = 1; i < widths.size(); ++i) {
      if (cuttable(i) >= cuttable(widest)) widest = i;
    }
    if (cuttable(widest) <= kNarrowestCut) break;
    --widths[widest];
  }
  return widths;
}

}  // namespace

void print(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    output_failed();
  }
}

void print_line(std::string_view line) {
  print(line);
  print("\n");
}

void flush_output() {
  if (std::fflush(stdout) != 0) output_failed();
}

void print_note(std::string_view message) noexcept {
  std::string note = "frameproof: ";
  while (!message.empty()) {
    const size_t length = std::min(message.find('\n'), message.size());
    note += escaped(message.substr(0, length)) + "\n";
    message.remove_prefix(std::min(length + 1, message.size()));
  }
  std::fflush(stdout);
  std::fputs(note.c_str(), stderr);
  std::fflush(stderr);
}

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
  Row titles;
  for (const Column& column : columns_) titles.push_back(column.title);
  add(std::move(titles));
}

void Table::add(Row row) {
  row.resize(columns_.size());
  for (size_t i = 0; i < row.size(); ++i) {
    row[i] = escaped(row[i]);
    columns_[i].width = std::max(columns_[i].width, display_width(row[i]));
  }
  rows_.push_back(std::move(row));
  if (rows_.size() == kRowsInPart) print();
}

void Table::print() {
  const std::vector<size_t> widths = fitted_widths(columns_, terminal_width());
  std::string line;
  for (const Row& row : rows_) {
    line.clear();
    size_t spaces = 0;  // Owed until more text follows, so that no line ends in them.
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = cut_to_width(row[i], widths[i]);
      const size_t padding = widths[i] - display_width(cell);
      const size_t before = columns_[i].align == Align::Right ? padding : 0;
      spaces += before;
      if (!cell.empty()) line.append(std::exchange(spaces, 0), ' ').append(cell);
      spaces += padding - before + kGutter;
    }
    print_line(line);
  }
  rows_.clear();
}

void print_json(const Json& value) { print_line(dumped(value, 2)); }

void JsonArray::add(const Json& element) {
  print(std::exchange(started_, true) ? ",\n  " : "[\n  ");
  print(dumped(element, kOneLine));
}

void JsonArray::finish() { print_line(std::exchange(started_, false) ? "\n]" : "[]"); }

}  // namespace fp
