// Reads what a call takes from buffers that holds GPU addresses, descriptor handles or identifiers:
// indirect commands, shader tables, instances and the inputs of work graphs.
#pragma once

#include <expected>
#include <functional>

#include "d3d12/timeline/bindings.h"
#include "d3d12/timeline/range_set.h"

namespace fp {

// A value that means something only in the run that made it.
struct Field {
  enum class Kind : uint8_t {
    Address,
    Structure,  // The address of an acceleration structure.
    Argument,   // A local root view, which no shader need use.
    Handle,
    Identifier,
    Block,  // An address inside another block.
  };

  uint64_t offset = 0;
  Kind kind{};
  uint32_t block = 0;
};

struct Block {
  uint64_t address = 0;
  Bytes bytes;
  std::vector<Field> fields;

  uint64_t word_at(uint64_t offset) const;
};

struct LocalArguments {
  const RootSignature* signature = nullptr;
  std::vector<uint64_t> arguments;  // By parameter, as in RootBindings.

  auto operator<=>(const LocalArguments&) const = default;
};

struct CallRecords {
  static constexpr uint32_t kNoBlock = UINT32_MAX;

  std::vector<Block> blocks;
  // The block of each of the call's own addresses. ExecuteIndirect: its commands. DispatchRays: its
  // four tables. A build: its instances. DispatchGraph: its input, and the table of local
  // arguments.
  std::vector<uint32_t> arguments;
  uint32_t commands = 0;               // That ExecuteIndirect runs.
  std::vector<LocalArguments> locals;  // Each once.
  std::vector<Range> data;             // The addresses of plain bytes that the blocks lead to.
};

// Gives up to `size` bytes, fewer at a buffer's end; or why it cannot.
using ReadBytes = std::function<std::expected<Bytes, std::string>(uint64_t address, uint64_t size)>;

// Calls are untranslated.
bool reads_records(const api::Call& call, Objects& objects);
std::expected<CallRecords, std::string> read_records(const api::Call& call,
                                                     const Bindings& bindings, Objects& objects,
                                                     const ReadBytes& read);
std::expected<CallRecords, std::string> read_instances(
    const D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS& inputs, const ReadBytes& read);

}  // namespace fp
