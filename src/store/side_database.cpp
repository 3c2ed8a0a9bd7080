#include "store/side_database.h"

#include <vector>

#include "base/text.h"

namespace fp {

void begin_new_file(const Database& database) {
  database.execute(
      "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -8192; BEGIN");
}

SideDatabase::SideDatabase(const std::filesystem::path& beside)
    : file_(beside),
      database_(std::in_place, file_uri(file_.temporary(), Pages::Plain), beside.string(),
                Threads::One) {
  database_->execute("PRAGMA page_size = 32768");
  begin_new_file(*database_);
}

void SideDatabase::move_rows_to(const Database& into) {
  std::vector<std::string> tables;
  for (Statement row = database_->prepare("SELECT name FROM sqlite_schema WHERE type = 'table'");
       row.step();)
    tables.push_back(row.string(0));
  std::erase_if(tables, [&](const std::string& name) {
    return !database_->prepare(text("SELECT 1 FROM {}", name)).step();
  });
  database_->execute("COMMIT");
  database_.reset();
  into.prepare("ATTACH ? AS side").run(file_uri(file_.temporary(), Pages::Plain));
  for (const std::string& name : tables)
    into.execute(text("INSERT INTO main.{0} SELECT * FROM side.{0}", name));
  into.execute("COMMIT; DETACH side; BEGIN");
}

}  // namespace fp
