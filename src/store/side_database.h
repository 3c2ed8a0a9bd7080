// SQLite writes a file from one thread. So tables are filled in temporary files, side by side, and
// then copied in with their indexes.
#pragma once

#include "store/database.h"
#include "store/staged_file.h"

namespace fp {

class SideDatabase {
 public:
  // It lies beside that file, and errors call it so.
  explicit SideDatabase(const std::filesystem::path& beside);

  const Database& get() const { return *database_; }

  // `into` has the same tables, still empty, and is in a transaction. No statement may be left.
  void move_rows_to(const Database& into);

 private:
  StagedFile file_;
  std::optional<Database> database_;
};

// For a file that is thrown away unless it is finished: it gets no journal. It starts a
// transaction.
void begin_new_file(const Database& database);

}  // namespace fp
