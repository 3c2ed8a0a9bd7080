// Fills the table of each name that an object had.
#pragma once

#include <unordered_map>

#include "store/frame_writer.h"

#include "format/ids.h"

namespace fp {

class NameTable {
 public:
  explicit NameTable(FrameWriter& file)
      : insert_(file.prepare("INSERT OR REPLACE INTO names VALUES (?, ?, ?)")) {}

  // It holds from `event` on.
  void add(ObjectId object, const std::string& name, int64_t event) {
    std::string& last = last_[object];
    if (last != name) insert_.run(object, event, name);
    last = name;
  }

 private:
  Statement insert_;
  std::unordered_map<ObjectId, std::string> last_;
};

}  // namespace fp
