// Reads what a call takes from buffers that holds GPU addresses, descriptor handles or identifiers:
// indirect commands, shader tables, instances and the inputs of work graphs.
#pragma once

#include <expected>
#include <functional>

#include "d3d12/interpret/action.h"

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
  std::vector<uint64_t> arguments;  // By parameter, as in RootArgument.

  auto operator<=>(const LocalArguments&) const = default;
};

// An entry of a shader table, or of a work graph's table of local arguments.
struct TableRecord {
  std::optional<uint32_t> command;  // Of ExecuteIndirect.
  std::string_view table;
  uint64_t number = 0;
  uint64_t address = 0;
  const Export* named = nullptr;
  const RootSignature* signature = nullptr;
  uint32_t block = 0;
  Range arguments;  // Bytes of that block.
};

struct CallRecords {
  static constexpr uint32_t kNoBlock = UINT32_MAX;

  std::vector<Block> blocks;
  // The block of each of the call's own addresses. ExecuteIndirect: its commands. DispatchRays: its
  // four tables. A build: its instances. DispatchGraph: its input, and the table of local
  // arguments.
  std::vector<uint32_t> arguments;
  uint32_t commands = 0;  // That ExecuteIndirect runs.
  std::vector<TableRecord> entries;
  std::vector<LocalArguments> locals;  // Each once.
  std::vector<Range> data;             // The addresses of plain bytes that the blocks lead to.
};

// Gives up to `size` bytes, fewer at a buffer's end; or why it cannot. If it gives none, the result
// is of no use, but the reading goes on as far as it can, to learn what else is needed.
using ReadBytes = std::function<std::expected<Bytes, std::string>(uint64_t address, uint64_t size)>;

// The action must have records.
std::expected<CallRecords, std::string> read_records(const Action& action, const ReadBytes& read);
std::expected<CallRecords, std::string> read_instances(const BuildInputs& inputs,
                                                       const ReadBytes& read);

// The record of each indirect command that ran, as far as the buffer holds them whole.
std::vector<ByteView> commands_in(const CallRecords& records,
                                  const CommandSignatureInfo& signature);

// For each of those that sets views: a state with only the pipeline, the root signature and those.
void for_each_command(const Action& action, const CallRecords& records,
                      const std::function<void(const ListState&, const RootState&)>& visitor);

}  // namespace fp
