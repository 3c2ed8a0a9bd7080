#include "d3d12/replay/addressed_calls.h"

#include <algorithm>
#include <cstring>

#include "d3d12/api/calls.h"
#include "d3d12/api/work_graph_guids.h"
#include "d3d12/interpret/views.h"
#include "d3d12/replay/translated_blocks.h"

namespace fp {
namespace {

using namespace api::list;

}  // namespace

AddressedCalls::AddressedCalls(const Gpu& gpu, ReplayedObjects& objects, StepSource& source,
                               RunNow run_now, Complain complain)
    : gpu_(gpu),
      objects_(objects),
      source_(source),
      run_now_(std::move(run_now)),
      complain_(std::move(complain)),
      stored_([](Hash) { return nullptr; }),
      structures_(gpu, objects, run_now_) {}

void AddressedCalls::follow(const Step& step) {
  using enum steps::Kind;
  if (std::ranges::contains(std::array{Resource, Queue, Created, Exported, Destroyed}, step.kind))
    stored_.follow(step);
}

void AddressedCalls::start(const steps::Submission& submission, bool own) {
  stored_.use_queue(submission.queue);
  structures_.make_room(submission);
  plan_ = &submission.plan;
  own_ = own;
}

const api::Call* AddressedCalls::adapt(ID3D12GraphicsCommandList* list, const Action& action,
                                       const api::Call& call) {
  action_ = &action;
  if (const auto* set = call.as<SetProgram>()) {
    // A graph is set at each dispatch, with that one's local arguments.
    if (set->pDesc->Type == D3D12_PROGRAM_TYPE_WORK_GRAPH || !state_object()) return nullptr;

    D3D12_SET_PROGRAM_DESC desc = *set->pDesc;
    const Identifier ours = identifier(*action.state.pipeline.value.program, true);
    std::memcpy(&desc.GenericPipeline.ProgramIdentifier, ours.words.data(), sizeof ours.words);
    return changed(SetProgram{kept(desc)});
  }
  // What it writes is put back.
  if (call.as<EmitRaytracingAccelerationStructurePostbuildInfo>()) return nullptr;
  if (uses_driver_memory(action)) wait_for_writes(list);
  if (!action.addressed && !action.build) return &call;
  arena_.release();
  const std::optional<CallRecords> records = action.addressed ? records_of_action() : CallRecords{};
  return records ? with_records(list, call, *records) : nullptr;
}

std::optional<CallRecords> AddressedCalls::records_of_action() {
  std::expected<CallRecords, std::string> own = std::unexpected("");
  if (own_) {
    own = read_records(*action_, std::bind_front(&AddressedCalls::read_own, this));
    if (own && can_translate(own->blocks, objects_)) return std::move(*own);
  }
  auto captured = read_records(*action_, kept_records(source_, *plan_, action_->number, stored_));
  const auto copies = std::ranges::equal_range(plan_->records, action_->number, {}, &Copy::reader);
  const Copy about = copies.empty() ? Copy{.kind = CopyKind::Records} : copies.front();
  if (!captured) {
    complain_(about,
              text("{} was left out: {}", api::call_name(action_->call.id), captured.error()));
    return std::nullopt;
  }
  if (own_ &&
      !(own && std::ranges::equal(own->blocks, captured->blocks, {}, &Block::bytes, &Block::bytes)))
    complain_(about,
              "the replay's own name memory that is not in the capture, so the captured ones ran");
  return std::move(*captured);
}

// All up to the latest split has run, which left each buffer in COMMON.
std::expected<Bytes, std::string> AddressedCalls::read_own(uint64_t address, uint64_t size) {
  const auto place = stored_.locate(address);
  if (!place) return std::unexpected("they lie in no buffer");
  const ResourceInfo& info = stored_.resource(place->buffer)->info;
  auto* const buffer = static_cast<ID3D12Resource*>(objects_.object(info.id));
  size = buffer_region(info.id, info.desc, place->offset, size).value().count;
  if (info.memory.Type == D3D12_HEAP_TYPE_UPLOAD) return read_mapped(buffer, place->offset, size);
  const Owned<ID3D12Resource> readback = gpu_.make_buffer(D3D12_HEAP_TYPE_READBACK, size);
  run_now_([&](ID3D12GraphicsCommandList* list) {
    list->CopyBufferRegion(readback.get(), 0, buffer, place->offset, size);
  });
  return read_mapped(readback.get(), 0, size);
}

IUnknown* AddressedCalls::state_object() {
  const PipelineInfo* pipeline = action_->pipeline();
  if (!pipeline || !pipeline->exports) return nullptr;
  return static_cast<IUnknown*>(objects_.object(action_->state.pipeline_id(stored_)));
}

Identifier AddressedCalls::identifier(const Identifier& captured, bool program) {
  const auto [known, is_new] =
      identifiers_.try_emplace({action_->state.pipeline_id(stored_), captured});
  const Export* named = is_new ? action_->pipeline()->exports->find(captured, program) : nullptr;
  if (!named) return known->second;
  D3D12_PROGRAM_IDENTIFIER of_program{};
  const void* ours = program ? needed<ID3D12StateObjectProperties1>(state_object())
                                   ->GetProgramIdentifier(&of_program, named->wide_name())
                             : needed<ID3D12StateObjectProperties>(state_object())
                                   ->GetShaderIdentifier(named->wide_name());
  if (!ours) runtime_failed("this runtime has no identifier for {}", to_utf8(named->name));
  return known->second = Identifier::at(ours);
}

const api::Call* AddressedCalls::with_records(ID3D12GraphicsCommandList* list,
                                              const api::Call& call, const CallRecords& records) {
  std::optional<TranslatedBlocks> blocks;
  if (!records.blocks.empty()) {
    blocks.emplace(gpu_, records.blocks, objects_,
                   [&](const Identifier& captured) { return identifier(captured, false); });
    kept_.push_back(blocks->buffer());
  }
  const auto address = [&](size_t argument) {
    return blocks ? blocks->address_of(records.arguments.at(argument)) : 0;
  };

  if (const auto* indirect = call.as<ExecuteIndirect>()) {
    // With no commands it still resets what they would set, which no later call may rely on.
    if (records.commands == 0) return nullptr;
    return changed(ExecuteIndirect{indirect->pCommandSignature, records.commands,
                                   blocks->buffer().get(),
                                   blocks->offset_of(records.arguments[0])});
  }
  if (const auto* rays = call.as<DispatchRays>()) {
    D3D12_DISPATCH_RAYS_DESC desc = *rays->pDesc;
    desc.RayGenerationShaderRecord.StartAddress = address(0);
    desc.MissShaderTable.StartAddress = address(1);
    desc.HitGroupTable.StartAddress = address(2);
    desc.CallableShaderTable.StartAddress = address(3);
    return changed(DispatchRays{kept(desc)});
  }
  if (const auto* build = call.as<BuildRaytracingAccelerationStructure>()) {
    BuildDesc desc = *build->pDesc;
    desc.ScratchAccelerationStructureData = structures_.scratch();
    if (!records.arguments.empty()) desc.Inputs.InstanceDescs = address(0);
    return changed(BuildRaytracingAccelerationStructure{kept(desc)});
  }
  set_graph(list, address(1));
  D3D12_DISPATCH_GRAPH_DESC desc = *call.as<DispatchGraph>()->pDesc;
  if (address(0) != 0) desc.NodeGPUInput = address(0);  // Or MultiNodeGPUInput, in the same place.
  return changed(DispatchGraph{kept(desc)});
}

// The graph gets backing memory of its own, as near to the program's size as this driver allows.
void AddressedCalls::set_graph(ID3D12GraphicsCommandList* list, uint64_t table) {
  D3D12_SET_PROGRAM_DESC desc{.Type = D3D12_PROGRAM_TYPE_WORK_GRAPH,
                              .WorkGraph = action_->state.pipeline.value.graph};
  D3D12_SET_WORK_GRAPH_DESC& graph = desc.WorkGraph;
  const Identifier captured = Identifier::at(&graph.ProgramIdentifier);
  const Identifier ours = identifier(captured, true);
  const auto [known, is_new] = backings_.try_emplace({ours, graph.BackingMemory.StartAddress});
  Backing& backing = known->second;
  if (is_new) {
    const auto graphs = needed<ID3D12WorkGraphProperties>(state_object());
    const Export& named = *action_->pipeline()->exports->find(captured, true);
    D3D12_WORK_GRAPH_MEMORY_REQUIREMENTS need{};
    graphs->GetWorkGraphMemoryRequirements(graphs->GetWorkGraphIndex(named.wide_name()), &need);
    backing.size = std::max(std::min(graph.BackingMemory.SizeInBytes, need.MaxSizeInBytes),
                            need.MinSizeInBytes);
    if (backing.size > 0) {
      backing.buffer = gpu_.make_buffer(D3D12_HEAP_TYPE_DEFAULT, backing.size,
                                        D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);
    }
  }
  std::memcpy(&graph.ProgramIdentifier, ours.words.data(), sizeof ours.words);
  if (is_new || table != 0) graph.Flags |= D3D12_SET_WORK_GRAPH_FLAG_INITIALIZE;
  graph.BackingMemory = {backing.buffer ? backing.buffer->GetGPUVirtualAddress() : 0, backing.size};
  graph.NodeLocalRootArgumentsTable.StartAddress = table;
  needed<ID3D12GraphicsCommandList10>(list)->SetProgram(&desc);
}

}  // namespace fp
