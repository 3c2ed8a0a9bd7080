// Fills the tables of what calls take from records: indirect commands and shader tables.
#pragma once

#include "d3d12/interpret/call_records.h"
#include "store/frame_writer.h"

namespace fp {

class RecordTables {
 public:
  RecordTables(FrameWriter& file, Objects& objects) : file_(file), objects_(objects) {}

  // Gives how many commands ran, for an ExecuteIndirect.
  std::optional<int64_t> add(int64_t event, const Action& action, const CallRecords& records);

 private:
  void add_command(int64_t event, uint32_t number, const CommandSignatureInfo& signature,
                   ByteView record);

  FrameWriter& file_;
  Objects& objects_;
};

}  // namespace fp
