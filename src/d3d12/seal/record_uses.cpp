#include "d3d12/seal/record_uses.h"

#include <algorithm>

#include "d3d12/api/calls.h"

namespace fp {

using namespace api::list;

void RecordUses::add(std::string_view kind, bool writes, const ResourcePart& part) {
  if (part.resource) rows_.insert({kind, writes, part});
}

void RecordUses::add(std::span<const BindingRow> bindings) {
  for (const BindingRow& row : bindings) add(row.kind, row.writes, row.part);
}

void RecordUses::add(const api::Call& call, const CallRecords& records) {
  const bool graph = call.as<DispatchGraph>();
  const std::string_view kind = graph                                             ? "arguments"
                                : call.as<BuildRaytracingAccelerationStructure>() ? "build"
                                                                                  : "shader_table";
  for (uint32_t index = 0; index < records.blocks.size(); ++index) {
    const Block& block = records.blocks[index];
    const ResourcePart part = part_at(objects_, block.address, block.bytes.size());
    // The count of ExecuteIndirect is read before its commands, and is no argument.
    const bool is_count = call.as<ExecuteIndirect>() && index < records.arguments.at(0);
    if (graph && index == records.arguments.at(1)) {
      add("shader_table", false, part);
    } else if (!is_count && !std::ranges::contains(records.arguments, index)) {
      add(kind, false, part);
    }
    for (const Field& field : block.fields) {
      if (field.kind != Field::Kind::Structure) continue;
      Accesses structure(objects_);
      structure.add_structure(block.word_at(field.offset), {});
      add(kStructureKind, false, part_of(structure.all()));
    }
  }
  for (const auto [first, end] : records.data)
    add("arguments", false, part_at(objects_, first, end - first));
}

void RecordUses::add_scratch(const api::Call& call, const Bindings& bound) {
  if (const auto* build = call.as<BuildRaytracingAccelerationStructure>()) {
    add("scratch", true,
        part_at(objects_, build->pDesc->ScratchAccelerationStructureData, Accesses::kToTheEnd));
  } else if (call.as<DispatchGraph>()) {
    const D3D12_GPU_VIRTUAL_ADDRESS_RANGE& memory = bound.graph.BackingMemory;
    add("scratch", true, part_at(objects_, memory.StartAddress, memory.SizeInBytes));
  }
}

std::vector<RecordUses::Row> RecordUses::rows() const {
  std::vector<Row> joined;
  for (const Row& row : rows_) {
    Row* last = joined.empty() ? nullptr : &joined.back();
    const ResourcePart& part = row.part;
    if (last && last->kind == row.kind && last->writes == row.writes &&
        last->part.resource == part.resource && last->part.start && last->part.size && part.start &&
        part.size && *part.start <= *last->part.start + *last->part.size) {
      last->part.size = std::max(*last->part.size, *part.start + *part.size - *last->part.start);
    } else {
      joined.push_back(row);
    }
  }
  return joined;
}

}  // namespace fp
