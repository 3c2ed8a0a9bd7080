#include "store/database.h"

#include <sqlite3.h>

#include <cctype>

#include "base/error.h"
#include "store/checked_pages.h"

namespace fp {
namespace {

// Under this key a connection keeps the name that its errors use.
constexpr const char* kNameKey = "frameproof.name";

[[noreturn]] void fail(sqlite3* database, int result) {
  const std::string& name = *static_cast<std::string*>(sqlite3_get_clientdata(database, kNameKey));
  const char* const cause = sqlite3_errmsg(database);
  if (result == SQLITE_IOERR_DATA) file_is_damaged(name, kBadPage);
  constexpr int kPrimaryCode = 0xff;
  switch (result & kPrimaryCode) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB: file_is_damaged(name, cause);
    case SQLITE_FULL: bad_input("cannot write {}: the disk is full; make room and try again", name);
    default: bad_input("{}: {}", name, cause);
  }
}

void check(sqlite3* database, int result) {
  if (result != SQLITE_OK) fail(database, result);
}

// Before SQLite's first use. To count its memory, it would take one lock in all threads.
[[maybe_unused]] const int kConfigured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

sqlite3* open(const std::string& uri, const std::string& name, Threads threads) {
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI |
                    SQLITE_OPEN_EXRESCODE | (threads == Threads::One ? SQLITE_OPEN_NOMUTEX : 0);
  sqlite3* database = nullptr;
  const int result = sqlite3_open_v2(uri.c_str(), &database, flags, nullptr);
  if (result != SQLITE_OK) {
    sqlite3_close(database);
    bad_input("cannot open {}: {}", name, sqlite3_errstr(result));
  }
  sqlite3_set_clientdata(database, kNameKey, new std::string(name),
                         [](void* kept) { delete static_cast<std::string*>(kept); });
  return database;
}

}  // namespace

// Nothing in the path is left for SQLite to take as a host or a parameter.
std::string file_uri(const std::filesystem::path& path, Pages pages) {
  std::string uri = "file:";
  for (const unsigned char byte : std::filesystem::absolute(path).string()) {
    uri += std::isalnum(byte) ? std::string(1, static_cast<char>(byte)) : text("%{:02x}", byte);
  }
  return text("{}?vfs={}", uri,
              pages == Pages::Checked ? checking_vfs() : sqlite3_vfs_find(nullptr)->zName);
}

void file_is_damaged(std::string_view name, std::string_view cause) {
  bad_input("{} is damaged: {}; copy it again from where it came, or capture again", name, cause);
}

Statement::~Statement() { sqlite3_finalize(statement_); }

bool Statement::step() {
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) fail(sqlite3_db_handle(statement_), result);
  return result == SQLITE_ROW;
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

int64_t Statement::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string Statement::string(int column) const {
  const auto* const start = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  return start ? std::string(start, sqlite3_column_bytes(statement_, column)) : std::string();
}

ByteView Statement::bytes(int column) const {
  const void* const start = sqlite3_column_blob(statement_, column);
  return view_bytes(start, sqlite3_column_bytes(statement_, column));
}

void Statement::reset() {
  sqlite3_reset(statement_);
  sqlite3_clear_bindings(statement_);
}

void Statement::bind(int index, std::nullopt_t) {
  check(sqlite3_db_handle(statement_), sqlite3_bind_null(statement_, index));
}

void Statement::bind(int index, int64_t value) {
  check(sqlite3_db_handle(statement_), sqlite3_bind_int64(statement_, index, value));
}

// An empty view may have no address, which SQLite would take for NULL.
void Statement::bind(int index, std::string_view value) {
  check(sqlite3_db_handle(statement_),
        sqlite3_bind_text64(statement_, index, value.empty() ? "" : value.data(), value.size(),
                            SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(int index, ByteView value) {
  check(sqlite3_db_handle(statement_),
        value.empty()
            ? sqlite3_bind_zeroblob(statement_, index, 0)
            : sqlite3_bind_blob64(statement_, index, value.data(), value.size(), SQLITE_TRANSIENT));
}

void Statement::bind(int index, Lent<std::string_view> text) {
  if (text.value.empty()) return bind(index, text.value);
  check(sqlite3_db_handle(statement_),
        sqlite3_bind_text64(statement_, index, text.value.data(), text.value.size(), SQLITE_STATIC,
                            SQLITE_UTF8));
}

void Statement::bind(int index, Lent<ByteView> bytes) {
  if (bytes.value.empty()) return bind(index, bytes.value);
  check(sqlite3_db_handle(statement_), sqlite3_bind_blob64(statement_, index, bytes.value.data(),
                                                           bytes.value.size(), SQLITE_STATIC));
}

Database::Database() : Database(":memory:", "memory") {}

Database::Database(const std::string& uri, const std::string& name, Threads threads)
    : database_(open(uri, name, threads)) {}

Database::~Database() { sqlite3_close_v2(database_); }

Statement Database::prepare(std::string_view sql) const {
  sqlite3_stmt* statement = nullptr;
  check(database_, sqlite3_prepare_v2(database_, sql.data(), static_cast<int>(sql.size()),
                                      &statement, nullptr));
  return Statement(statement);
}

void Database::execute(const std::string& sql) const {
  check(database_, sqlite3_exec(database_, sql.c_str(), nullptr, nullptr, nullptr));
}

}  // namespace fp
