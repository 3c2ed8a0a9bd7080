#include "inspect/given_ids.h"

#include "base/error.h"
#include "format/setting_values.h"
#include "store/resource_names.h"

namespace fp {

void require_id(const FrameFile& file, std::string_view table, std::string_view noun, uint64_t id) {
  if (file.prepare(text("SELECT 1 FROM {} WHERE id = ?", table)).with(id).step()) return;
  Statement range = file.prepare(text("SELECT min(id), max(id) FROM {}", table));
  range.step();
  if (range.is_null(0)) {
    bad_input("{} has no {} {}: it has no {} at all", file.path().string(), noun, id, table);
  }
  bad_input("{} has no {} {}: its {} run from {} to {}", file.path().string(), noun, id, table,
            range.integer(0), range.integer(1));
}

void require_command(const FrameFile& file, uint64_t event, uint64_t command) {
  Statement row = file.prepare("SELECT count(*) FROM indirect_commands WHERE event = ?");
  row.with(event).step();
  if (row.number(0) == 0) bad_input("event {} has no indirect commands that are known", event);
  if (command >= row.number(0))
    bad_input("event {} has no command {}: they run from 0 to {}", event, command,
              row.number(0) - 1);
}

ObjectId resource_from_word(const FrameFile& file, const std::string& word) {
  if (word.find_first_not_of("0123456789") == std::string::npos) {
    const uint64_t id = read_count("a resource's id", word, 0, INT64_MAX);
    require_id(file, "resources", "resource", id);
    return ObjectId{id};
  }
  constexpr size_t kMostListed = 8;
  for (const char* const match :
       {"name = ?", "lower(name) = lower(?)", "instr(lower(name), lower(?))"}) {
    Statement row = file.prepare(text("SELECT id, name FROM {} WHERE {} GROUP BY id ORDER BY id",
                                      kEveryResourceName, match));
    size_t count = 0;
    ObjectId found = ObjectId::None;
    std::string listed;
    for (row.with(word); row.step(); ++count) {
      found = row.number<ObjectId>(0);
      if (count < kMostListed) listed += text(" {} '{}',", row.integer(0), row.string(1));
    }
    if (count == 1) return found;
    if (count > 1) {
      bad_input("{} resources match '{}', as{} so give the id of one", count, word, listed);
    }
  }
  bad_input("{} has no resource named '{}'; `frameproof resources` lists them",
            file.path().string(), word);
}

}  // namespace fp
