// Fills the tables of what calls take from records: indirect commands and shader tables.
#pragma once

#include "d3d12/timeline/call_records.h"
#include "store/frame_writer.h"

namespace fp {

// The record of each command that ran, as far as the buffer holds them whole.
std::vector<ByteView> commands_in(const CallRecords& records,
                                  const CommandSignatureInfo& signature);

class RecordTables {
 public:
  RecordTables(FrameWriter& file, Objects& objects);

  struct Source {
    int64_t event;
    const Bindings& bound;
    const ReadBytes& read;
    std::optional<uint32_t> command;  // Of ExecuteIndirect.
  };

  void add_command(const Source& source, const CommandSignatureInfo& signature, ByteView record);
  void add_rays(const Source& source, const D3D12_DISPATCH_RAYS_DESC& rays);
  void add_nodes(const Source& source);

 private:
  void add_table(const Source& source, std::string_view table,
                 const D3D12_GPU_VIRTUAL_ADDRESS_RANGE_AND_STRIDE& range);
  void add_record(const Source& source, std::string_view table, uint64_t number, uint64_t address,
                  const Export* named, const RootSignature* signature, ByteView arguments);

  Objects& objects_;
  Statement insert_command_, insert_record_;
};

}  // namespace fp
