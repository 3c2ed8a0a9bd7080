// Describes what a record sets, as the JSON of the columns `sets`.
#pragma once

#include <cstring>

#include "d3d12/interpret/list_state.h"
#include "d3d12/interpret/objects.h"
#include "format/json_writer.h"

namespace fp {

class RecordArguments {
 public:
  explicit RecordArguments(Objects& objects) : objects_(objects) { json_.open('['); }

  // One argument of the indirect command with this number.
  void add(const D3D12_INDIRECT_ARGUMENT_DESC& argument, ByteView bytes, uint32_t command);
  // All the local root arguments that the bytes hold.
  void add(const RootSignature& signature, ByteView bytes, const ListState& state);

  std::string take();

 private:
  void open(std::string_view kind);
  void number(const char* key, std::optional<uint64_t> value);
  void place(uint64_t address);
  void add_constants(uint32_t parameter, uint32_t first, ByteView words);
  void add_root_view(D3D12_DESCRIPTOR_RANGE_TYPE type, uint32_t parameter, uint64_t address);
  void add_table(uint32_t parameter, bool samplers, uint64_t handle, const ListState& state);

  Objects& objects_;
  JsonWriter json_;
};

}  // namespace fp
