#include "d3d12/tables/record_tables.h"

#include <algorithm>

#include "base/text.h"
#include "d3d12/interpret/draw_counts.h"
#include "d3d12/tables/record_arguments.h"

namespace fp {

void RecordTables::add_command(int64_t event, uint32_t number,
                               const CommandSignatureInfo& signature, ByteView record) {
  RecordArguments sets(objects_);
  std::string_view call;
  DrawCounts counts;
  for (const D3D12_INDIRECT_ARGUMENT_DESC& argument : signature.arguments) {
    const ByteView bytes = record.first(bytes_of(argument));
    record = record.subspan(bytes.size());
    switch (argument.Type) {
      case D3D12_INDIRECT_ARGUMENT_TYPE_DRAW:
        call = "DrawInstanced";
        counts = plain_counts(value_in<D3D12_DRAW_ARGUMENTS>(bytes));
        break;
      case D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED:
        call = "DrawIndexedInstanced";
        counts = indexed_counts(value_in<D3D12_DRAW_INDEXED_ARGUMENTS>(bytes));
        break;
      case D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH:
      case D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_MESH:
        call = signature.draws ? "DispatchMesh" : "Dispatch";
        counts = group_counts(value_in<D3D12_DISPATCH_ARGUMENTS>(bytes));
        break;
      case D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_RAYS:
        call = "DispatchRays";
        counts = ray_counts(value_in<D3D12_DISPATCH_RAYS_DESC>(bytes));
        break;
      default: sets.add(argument, bytes, number);
    }
  }
  file_.append("INTO indirect_commands", event, number, call, counts.vertices, counts.instances,
               counts.first_vertex, counts.first_index, counts.first_instance, counts.x, counts.y,
               counts.z, sets.take());
}

std::optional<int64_t> RecordTables::add(int64_t event, const Action& action,
                                         const CallRecords& records) {
  for (const TableRecord& entry : records.entries) {
    RecordArguments sets(objects_);
    const auto [first, end] = entry.arguments;
    if (entry.signature)
      sets.add(*entry.signature,
               ByteView(records.blocks[entry.block].bytes).subspan(first, end - first),
               action.state);
    const std::optional<BufferPlace> place = objects_.locate(entry.address);
    file_.append("INTO shader_records", event, entry.command, entry.table, entry.number,
                 entry.named ? std::optional(to_utf8(entry.named->name)) : std::nullopt,
                 place ? std::optional(place->buffer) : std::nullopt,
                 place ? std::optional(place->offset) : std::nullopt, sets.take());
  }
  if (!action.indirect) return std::nullopt;
  uint32_t number = 0;
  for (const ByteView command : commands_in(records, *action.indirect))
    add_command(event, number++, *action.indirect, command);
  return number;
}

}  // namespace fp
