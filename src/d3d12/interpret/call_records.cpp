#include "d3d12/interpret/call_records.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <stdexcept>

#include "d3d12/api/calls.h"
#include "model/overloaded.h"

namespace fp {
namespace {

constexpr uint64_t kAddress = sizeof(uint64_t);
constexpr uint64_t kInstance = sizeof(D3D12_RAYTRACING_INSTANCE_DESC);
constexpr uint64_t kStructureInInstance =
    offsetof(D3D12_RAYTRACING_INSTANCE_DESC, AccelerationStructure);

struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Reader {
 public:
  explicit Reader(const ReadBytes& read) : read_(read) {}

  std::expected<CallRecords, std::string> run(auto work) {
    try {
      work(*this);
    } catch (const Unreadable& why) {
      return std::unexpected(why.what());
    }
    result_.locals.assign(locals_.begin(), locals_.end());
    return std::move(result_);
  }

  void use(const PipelineInfo* pipeline) {
    if (!pipeline || !pipeline->exports) throw Unreadable("its state object is not known");
    exports_ = pipeline->exports.get();
  }

  void commands(const CommandSignatureInfo& signature, uint64_t address, uint64_t count_address,
                uint32_t most) {
    uint64_t count = signature.stride == 0 ? 0 : most;
    if (count_address != 0 && count > 0)
      count = std::min<uint64_t>(count, get<uint32_t>(load(count_address, sizeof(uint32_t)), 0));
    const uint32_t block = argument(load(address, count * signature.stride));
    for (uint64_t i = 0; i < count; ++i) {
      command_ = i;
      uint64_t at = i * signature.stride;
      for (const D3D12_INDIRECT_ARGUMENT_DESC& each : signature.arguments) {
        if (each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_RAYS) {
          indirect_rays(block, at);
        } else if (starts_with_address(each)) {
          mark(block, at, Field::Kind::Address);
        }
        at += bytes_of(each);
      }
    }
    result_.commands = static_cast<uint32_t>(count);
  }

  void rays(const D3D12_DISPATCH_RAYS_DESC& desc) {
    for (const uint32_t block : tables(desc)) argument(block);
  }

  void instances(const BuildInputs& inputs) {
    if (inputs.DescsLayout == D3D12_ELEMENTS_LAYOUT_ARRAY_OF_POINTERS)
      return follow_pointers(argument(load(inputs.InstanceDescs, inputs.NumDescs * kAddress)));
    const uint32_t block = argument(load(inputs.InstanceDescs, inputs.NumDescs * kInstance));
    for (uint64_t i = 0; i < inputs.NumDescs; ++i)
      mark(block, i * kInstance + kStructureInInstance, Field::Kind::Structure);
  }

  void graph(const D3D12_DISPATCH_GRAPH_DESC& desc, const D3D12_SET_WORK_GRAPH_DESC& graph) {
    if (desc.Mode == D3D12_DISPATCH_MODE_NODE_GPU_INPUT) {
      node_input(argument(load(desc.NodeGPUInput, sizeof(D3D12_NODE_GPU_INPUT))), 0);
    } else if (desc.Mode == D3D12_DISPATCH_MODE_MULTI_NODE_GPU_INPUT) {
      node_inputs(argument(load(desc.MultiNodeGPUInput, sizeof(D3D12_MULTI_NODE_GPU_INPUT))));
    } else {
      argument(CallRecords::kNoBlock);
    }
    const Export* program = exports_->find(Identifier::at(&graph.ProgramIdentifier), true);
    if (!program) throw Unreadable("no work graph is set");
    const auto& table = graph.NodeLocalRootArgumentsTable;
    const uint32_t block = argument(load(table.StartAddress, table.SizeInBytes));
    for (size_t i = 0; block != CallRecords::kNoBlock && i < program->table.size(); ++i) {
      if (program->table[i] == kUnknownSignature)
        throw Unreadable("the local root signature of one of its nodes is not known");
      const uint64_t at = i * table.StrideInBytes;
      const RootSignature* signature = exports_->signature(program->table[i]);
      if (!signature || at >= size_of(block)) continue;
      add_entry({.table = "node",
                 .number = i,
                 .address = table.StartAddress + at,
                 .signature = signature,
                 .block = block},
                at, table.StrideInBytes ? table.StrideInBytes : size_of(block));
    }
  }

 private:
  uint32_t load(uint64_t address, uint64_t size) {
    if (address == 0 || size == 0) return CallRecords::kNoBlock;
    auto bytes = read_(address, size);
    if (!bytes) throw Unreadable(bytes.error());
    result_.blocks.push_back({address, std::move(*bytes)});
    return result_.blocks.size() - 1;
  }

  uint32_t argument(uint32_t block) { return result_.arguments.emplace_back(block); }

  uint64_t size_of(uint32_t block) const {
    return block == CallRecords::kNoBlock ? 0 : result_.blocks[block].bytes.size();
  }

  template <class T>
  T get(uint32_t block, uint64_t offset) const {
    if (offset > size_of(block) || sizeof(T) > size_of(block) - offset)
      throw Unreadable("they run past the end of their buffer");
    T value;
    std::memcpy(&value, &result_.blocks[block].bytes[offset], sizeof value);
    return value;
  }

  uint64_t mark(uint32_t block, uint64_t offset, Field::Kind kind, uint32_t target = 0) {
    const auto value = get<uint64_t>(block, offset);
    if (target != CallRecords::kNoBlock)
      result_.blocks[block].fields.push_back({offset, kind, target});
    return value;
  }

  std::array<uint32_t, 4> tables(const D3D12_DISPATCH_RAYS_DESC& desc) {
    const D3D12_GPU_VIRTUAL_ADDRESS_RANGE& first = desc.RayGenerationShaderRecord;
    return {table("ray_generation", {first.StartAddress, first.SizeInBytes}),
            table("miss", desc.MissShaderTable), table("hit_group", desc.HitGroupTable),
            table("callable", desc.CallableShaderTable)};
  }

  // A record that names no export is stale or unused, so no ray can reach it.
  uint32_t table(std::string_view name, const D3D12_GPU_VIRTUAL_ADDRESS_RANGE_AND_STRIDE& range) {
    const uint32_t block = load(range.StartAddress, range.SizeInBytes);
    const uint64_t size = size_of(block);
    const uint64_t stride =
        range.StrideInBytes == 0 ? size : std::min<uint64_t>(range.StrideInBytes, size);
    constexpr uint64_t kName = sizeof(Identifier);
    for (uint64_t at = 0; stride >= kName && at + kName <= size; at += stride) {
      mark(block, at, Field::Kind::Identifier);
      const Export* named = exports_->find(get<Identifier>(block, at), false);
      add_entry({.table = name,
                 .number = at / stride,
                 .address = range.StartAddress + at,
                 .named = named,
                 .signature = named ? exports_->signature(named->signature) : nullptr,
                 .block = block},
                at + kName, stride - kName);
    }
    return block;
  }

  // Its local arguments have `room` bytes from `start` on.
  void add_entry(TableRecord entry, uint64_t start, uint64_t room) {
    const uint32_t block = entry.block;
    room = std::min(room, size_of(block) - start);
    entry.command = command_;
    entry.arguments = {start, start + room};
    result_.entries.push_back(entry);
    LocalArguments local{entry.signature};
    if (!local.signature) return;
    uint64_t at = 0;
    for (const RootParameter& parameter : local.signature->parameters) {
      uint64_t& value = local.arguments.emplace_back();
      if (parameter.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS) {
        at += uint64_t{parameter.constant_count} * sizeof(uint32_t);
        continue;
      }
      at = align_up(at, kAddress) + kAddress;
      const bool is_table = parameter.type == D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
      if (at <= room)
        value = mark(block, start + at - kAddress,
                     is_table ? Field::Kind::Handle : Field::Kind::Argument);
    }
    locals_.insert(std::move(local));
  }

  void indirect_rays(uint32_t block, uint64_t at) {
    using Desc = D3D12_DISPATCH_RAYS_DESC;
    constexpr std::array kOffsets{offsetof(Desc, RayGenerationShaderRecord),
                                  offsetof(Desc, MissShaderTable), offsetof(Desc, HitGroupTable),
                                  offsetof(Desc, CallableShaderTable)};
    const auto blocks = tables(get<Desc>(block, at));
    for (size_t i = 0; i < blocks.size(); ++i)
      mark(block, at + kOffsets[i], Field::Kind::Block, blocks[i]);
  }

  // Instances that lie close together are read at once.
  void follow_pointers(uint32_t array) {
    constexpr uint64_t kClose = 64 * 1024;
    std::vector<std::pair<uint64_t, uint64_t>> pointers;  // Each with its offset.
    for (uint64_t at = 0; at < size_of(array); at += kAddress) {
      if (const auto pointer = get<uint64_t>(array, at)) pointers.emplace_back(pointer, at);
    }
    std::ranges::sort(pointers);
    for (auto next = pointers.begin(); next != pointers.end();) {
      auto last = next;
      while (last + 1 != pointers.end() && last[1].first - last->first <= kClose) ++last;
      const uint64_t start = next->first;
      const uint32_t block = load(start, last->first - start + kInstance);
      if (size_of(block) == 0) {
        next = last + 1;
        continue;
      }
      do {
        mark(block, next->first - start + kStructureInInstance, Field::Kind::Structure);
        mark(array, next->second, Field::Kind::Block, block);
      } while (++next <= last && next->first - start + kInstance <= size_of(block));
    }
  }

  void node_input(uint32_t block, uint64_t at) {
    const auto input = get<D3D12_NODE_GPU_INPUT>(block, at);
    if (input.NumRecords == 0) return;
    const uint64_t start =
        mark(block, at + offsetof(D3D12_NODE_GPU_INPUT, Records), Field::Kind::Address);
    constexpr uint64_t kLargestRecord = 32 * 1024;
    const uint64_t stride = input.Records.StrideInBytes;
    result_.data.push_back({start, start + (stride ? input.NumRecords * stride : kLargestRecord)});
  }

  void node_inputs(uint32_t block) {
    const auto [count, inputs] = get<D3D12_MULTI_NODE_GPU_INPUT>(block, 0);
    if (count == 0) return;
    const uint32_t array = load(inputs.StartAddress,
                                (count - 1) * inputs.StrideInBytes + sizeof(D3D12_NODE_GPU_INPUT));
    mark(block, offsetof(D3D12_MULTI_NODE_GPU_INPUT, NodeInputs), Field::Kind::Block, array);
    for (uint64_t i = 0; i < (inputs.StrideInBytes ? count : 1); ++i)
      node_input(array, i * inputs.StrideInBytes);
  }

  const ReadBytes& read_;
  const Exports* exports_ = nullptr;
  std::optional<uint32_t> command_;
  CallRecords result_;
  std::set<LocalArguments> locals_;
};

}  // namespace

uint64_t Block::word_at(uint64_t offset) const {
  return ByteReader(ByteView(bytes).subspan(offset)).get<uint64_t>();
}

std::expected<CallRecords, std::string> read_records(const Action& action, const ReadBytes& read) {
  return Reader(read).run([&](Reader& reader) {
    std::visit(Overloaded{[](std::monostate) {},
                          [&](const IndirectCommands& all) {
                            if (action.indirect->traces) reader.use(action.pipeline());
                            reader.commands(*action.indirect, all.address, all.count_address,
                                            all.most);
                          },
                          [&](const D3D12_DISPATCH_RAYS_DESC* rays) {
                            reader.use(action.pipeline());
                            reader.rays(*rays);
                          },
                          [&](const D3D12_DISPATCH_GRAPH_DESC* graph) {
                            reader.use(action.pipeline());
                            reader.graph(*graph, action.state.pipeline.value.graph);
                          },
                          [&](const BuildInputs* inputs) { reader.instances(*inputs); }},
               action.records);
  });
}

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

void for_each_command(const Action& action, const CallRecords& records,
                      const std::function<void(const ListState&, const RootState&)>& visitor) {
  if (!action.indirect || !action.addressed) return;
  ListState alone{.pipeline = action.state.pipeline};
  RootState& root = action.indirect->draws ? alone.graphics : alone.compute;
  root.signature = action.root().signature;
  for (const ByteView command : commands_in(records, *action.indirect)) {
    alone.apply(*action.indirect, command);
    visitor(alone, root);
  }
}

std::expected<CallRecords, std::string> read_instances(const BuildInputs& inputs,
                                                       const ReadBytes& read) {
  return Reader(read).run([&](Reader& reader) { reader.instances(inputs); });
}

}  // namespace fp
