#include "d3d12/tables/record_uses.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/tables/binding_rows.h"

namespace fp {

void RecordUses::add(std::string_view kind, bool writes, const ResourcePart& part) {
  if (part.resource) rows_.insert({kind, writes, part});
}

void RecordUses::add(std::span<const BindingRow> bindings) {
  for (const BindingRow& row : bindings) add(row.kind, row.writes, row.part);
}

RecordUses::RecordUses(const Action& action, const CallRecords& records) {
  Objects& objects = action.objects();
  const bool graph = std::holds_alternative<const D3D12_DISPATCH_GRAPH_DESC*>(action.records);
  const std::string_view kind = graph ? "arguments" : action.build ? "build" : "shader_table";
  for (uint32_t index = 0; index < records.blocks.size(); ++index) {
    const Block& block = records.blocks[index];
    const ResourcePart part = part_at(objects, block.address, block.bytes.size());
    // The count of ExecuteIndirect is read before its commands, and is no argument.
    const bool is_count = action.indirect && index < records.arguments.at(0);
    if (!is_count && !std::ranges::contains(records.arguments, index)) add(kind, false, part);
    for (const Field& field : block.fields) {
      if (field.kind != Field::Kind::Structure) continue;
      Accesses structure(objects);
      structure.add_structure(block.word_at(field.offset), {});
      add(kStructureKind, false, part_of(structure.all()));
    }
  }
  for (const auto [first, end] : records.data)
    add("arguments", false, part_at(objects, first, end - first));
}

std::vector<UseRow> RecordUses::rows() const {
  std::vector<UseRow> joined;
  for (const UseRow& row : rows_) {
    UseRow* last = joined.empty() ? nullptr : &joined.back();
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
