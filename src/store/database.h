// A thin layer over SQLite. Every failure throws an Error that names the file.
#pragma once

#include <concepts>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/bytes.h"
#include "format/ids.h"

struct sqlite3;
struct sqlite3_stmt;

namespace fp {

[[noreturn]] void file_is_damaged(std::string_view name, std::string_view cause);

// A parameter that is not copied. It must last until the statement has run.
template <class View>
struct Lent {
  View value;
};

class Statement {
 public:
  explicit Statement(sqlite3_stmt* statement) : statement_(statement) {}
  Statement(Statement&& other) noexcept : statement_(std::exchange(other.statement_, nullptr)) {}
  ~Statement();

  // Starts over with these parameters, which are copied. An empty optional is NULL.
  template <class... Args>
  Statement& with(const Args&... args) {
    reset();
    int index = 0;
    (bind(++index, args), ...);
    return *this;
  }

  // Moves to the next row. False when there is none.
  bool step();

  template <class... Args>
  void run(const Args&... args) {
    with(args...).step();
  }

  bool is_null(int column) const;
  int64_t integer(int column) const;
  template <class T = uint64_t>
  T number(int column) const {
    return static_cast<T>(integer(column));
  }
  std::string string(int column) const;
  ByteView bytes(int column) const;  // Valid until the next step.

  // A number or an id. Empty for NULL.
  template <class T>
  std::optional<T> optional(int column) const {
    return is_null(column) ? std::nullopt : std::optional(static_cast<T>(integer(column)));
  }

  sqlite3_stmt* handle() const { return statement_; }

  // As with(), a parameter at a time. They count from 1.
  void reset();
  void bind(int index, std::nullopt_t);
  void bind(int index, int64_t value);
  void bind(int index, std::string_view value);
  void bind(int index, ByteView value);
  void bind(int index, Lent<std::string_view> text);
  void bind(int index, Lent<ByteView> bytes);
  template <class T>
    requires std::integral<T> || std::is_enum_v<T>
  void bind(int index, T value) {
    bind(index, static_cast<int64_t>(value));
  }
  template <class T>
  void bind(int index, const std::optional<T>& value) {
    value ? bind(index, *value) : bind(index, std::nullopt);
  }

 private:
  sqlite3_stmt* statement_;
};

// Whether each page of a file has a checksum, as checked_pages.h describes.
enum class Pages : uint8_t { Plain, Checked };

// More parameters may be added to it, each after an '&'.
std::string file_uri(const std::filesystem::path& path, Pages pages);

enum class Threads : uint8_t { One, Any };

class Database {
 public:
  Database();  // Empty, and in memory.
  // Errors call it `name`.
  Database(const std::string& uri, const std::string& name, Threads threads = Threads::Any);
  Database(const Database&) = delete;
  ~Database();

  Statement prepare(std::string_view sql) const;
  void execute(const std::string& sql) const;

  sqlite3* handle() const { return database_; }

 private:
  sqlite3* database_ = nullptr;
};

}  // namespace fp
