// Fills the table of each name that an object had.
#pragma once

#include <unordered_map>

#include "d3d12/timeline/records.h"
#include "store/frame_writer.h"

namespace fp {

class NameTable {
 public:
  explicit NameTable(FrameWriter& file)
      : insert_(file.prepare("INSERT OR REPLACE INTO names VALUES (?, ?, ?)")) {}

  // It holds from `event` on.
  void add(const records::Name& name, int64_t event) {
    std::string& last = last_[name.id];
    if (last != name.name) insert_.run(name.id, event, name.name);
    last = name.name;
  }

 private:
  Statement insert_;
  std::unordered_map<ObjectId, std::string> last_;
};

}  // namespace fp
