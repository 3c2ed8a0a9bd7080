#include "d3d12/seal/record_tables.h"

#include <algorithm>

#include "base/text.h"
#include "d3d12/seal/draw_counts.h"
#include "d3d12/seal/record_arguments.h"

namespace fp {
namespace {

ByteView slice(ByteView bytes, uint64_t start, uint64_t size) {
  bytes = bytes.subspan(std::min<uint64_t>(start, bytes.size()));
  return bytes.first(std::min<uint64_t>(size, bytes.size()));
}

const Exports* exports_in(const Bindings& bound, Objects& objects) {
  const PipelineInfo* pipeline = bound.pipeline_in(objects);
  return pipeline ? pipeline->exports.get() : nullptr;
}

}  // namespace

std::vector<ByteView> commands_in(const CallRecords& records,
                                  const CommandSignatureInfo& signature) {
  std::vector<ByteView> commands;
  if (records.arguments.at(0) == CallRecords::kNoBlock) return commands;
  uint64_t size = 0;
  for (const auto& argument : signature.arguments) size += bytes_of(argument);
  const ByteView all = records.blocks[records.arguments[0]].bytes;
  for (uint64_t i = 0; i < records.commands && i * signature.stride + size <= all.size(); ++i)
    commands.push_back(all.subspan(i * signature.stride, size));
  return commands;
}

RecordTables::RecordTables(FrameWriter& file, Objects& objects)
    : objects_(objects),
      insert_command_(file.prepare(
          "INSERT INTO indirect_commands VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      insert_record_(file.prepare("INSERT INTO shader_records VALUES (?, ?, ?, ?, ?, ?, ?, ?)")) {}

void RecordTables::add_command(const Source& source, const CommandSignatureInfo& signature,
                               ByteView record) {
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
      case D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_RAYS: {
        const auto rays = value_in<D3D12_DISPATCH_RAYS_DESC>(bytes);
        call = "DispatchRays";
        counts = ray_counts(rays);
        add_rays(source, rays);
        break;
      }
      default: sets.add(argument, bytes, source.command.value_or(0));
    }
  }
  insert_command_.run(source.event, source.command, call, counts.vertices, counts.instances,
                      counts.first_vertex, counts.first_index, counts.first_instance, counts.x,
                      counts.y, counts.z, sets.take());
}

void RecordTables::add_rays(const Source& source, const D3D12_DISPATCH_RAYS_DESC& rays) {
  const D3D12_GPU_VIRTUAL_ADDRESS_RANGE& first = rays.RayGenerationShaderRecord;
  add_table(source, "ray_generation", {first.StartAddress, first.SizeInBytes});
  add_table(source, "miss", rays.MissShaderTable);
  add_table(source, "hit_group", rays.HitGroupTable);
  add_table(source, "callable", rays.CallableShaderTable);
}

void RecordTables::add_table(const Source& source, std::string_view table,
                             const D3D12_GPU_VIRTUAL_ADDRESS_RANGE_AND_STRIDE& range) {
  const Exports* exports = exports_in(source.bound, objects_);
  const Bytes bytes = source.read(range.StartAddress, range.SizeInBytes).value_or(Bytes());
  const uint64_t size = bytes.size();
  const uint64_t stride =
      range.StrideInBytes == 0 ? size : std::min<uint64_t>(range.StrideInBytes, size);
  constexpr uint64_t kName = sizeof(Identifier);
  for (uint64_t at = 0; exports && stride >= kName && at + kName <= size; at += stride) {
    const Export* named = exports->find(Identifier::at(&bytes[at]), false);
    add_record(source, table, at / stride, range.StartAddress + at, named,
               named ? exports->signature(named->signature) : nullptr,
               slice(bytes, at + kName, stride - kName));
  }
}

void RecordTables::add_nodes(const Source& source) {
  const D3D12_SET_WORK_GRAPH_DESC& graph = source.bound.graph;
  const Exports* exports = exports_in(source.bound, objects_);
  const Export* program =
      exports ? exports->find(Identifier::at(&graph.ProgramIdentifier), true) : nullptr;
  const auto [address, size, stride] = graph.NodeLocalRootArgumentsTable;
  const Bytes bytes = source.read(address, size).value_or(Bytes());
  for (uint64_t i = 0; program && i < program->table.size() && i * stride < bytes.size(); ++i) {
    if (const RootSignature* signature = exports->signature(program->table[i])) {
      add_record(source, "node", i, address + i * stride, nullptr, signature,
                 slice(bytes, i * stride, stride == 0 ? size : stride));
    }
  }
}

void RecordTables::add_record(const Source& source, std::string_view table, uint64_t number,
                              uint64_t address, const Export* named, const RootSignature* signature,
                              ByteView arguments) {
  RecordArguments sets(objects_);
  if (signature) sets.add(*signature, arguments, source.bound.heaps);
  const std::optional<BufferPlace> place = objects_.locate(address);
  insert_record_.run(source.event, source.command, table, number,
                     named ? std::optional(to_utf8(named->name)) : std::nullopt,
                     place ? std::optional(place->buffer) : std::nullopt,
                     place ? std::optional(place->offset) : std::nullopt, sets.take());
}

}  // namespace fp
