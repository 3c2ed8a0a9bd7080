#include "d3d12/seal/recorded_objects.h"

#include <algorithm>

#include "d3d12/api/calls.h"

namespace fp {
namespace {

auto* find_in(auto& map, auto key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

IndirectLayout layout_from(const D3D12_COMMAND_SIGNATURE_DESC& desc) {
  IndirectLayout layout{{desc.ByteStride}};
  if (!desc.pArgumentDescs) return layout;
  layout.arguments.assign(desc.pArgumentDescs, desc.pArgumentDescs + desc.NumArgumentDescs);
  layout.info.draws = std::ranges::any_of(layout.arguments, [](const auto& argument) {
    return argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_DRAW ||
           argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED ||
           argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_MESH;
  });
  return layout;
}

}  // namespace

void RecordedObjects::add(const records::Resource& resource) {
  const ResourceInfo& info = resource.info;
  resources_[info.id] = {info, {resource.states}};
  if (info.address != 0) addresses_[info.device].add(info.id, info.address, info.desc.Width);
}

void RecordedObjects::add(const records::DescriptorHeap& heap) { heaps_[heap.info.id] = heap.info; }

void RecordedObjects::add(const records::Created& created) {
  api::Arena arena;
  api::Translator untranslated;
  ByteReader in(created.call);
  const api::Call call = api::decode(in, arena, untranslated);
  if (const auto* command = call.as<api::device::CreateCommandSignature>()) {
    if (command->pDesc) indirect_layouts_[created.id] = layout_from(*command->pDesc);
  } else if (const auto* root = call.as<api::device::CreateRootSignature>()) {
    try {
      root_signatures_.emplace(
          created.id,
          read_root_signature(view_bytes(root->pBlobWithRootSignature, root->blobLengthInBytes)));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the capture has a gap for it.
    }
  }
}

void RecordedObjects::add(const records::Descriptors& descriptors) {
  for (const records::Slot& slot : descriptors.slots) {
    slots_[slot.heap][slot.index] = slot.descriptor;
  }
}

void RecordedObjects::add(const records::Destroyed& destroyed) {
  if (const TrackedResource* dead = resource(destroyed.id)) {
    addresses_[dead->info.device].remove(destroyed.id, dead->info.address);
  }
  resources_.erase(destroyed.id);
  heaps_.erase(destroyed.id);
  slots_.erase(destroyed.id);
}

void RecordedObjects::add(const records::Restart&) {
  resources_.clear();
  addresses_.clear();
  slots_.clear();
}

const IndirectLayout* RecordedObjects::indirect_layout(ObjectId id) const {
  return find_in(indirect_layouts_, id);
}

TrackedResource* RecordedObjects::resource(ObjectId id) { return find_in(resources_, id); }

const PipelineInfo* RecordedObjects::pipeline(ObjectId id) {
  const SealedPipeline* found = pipelines_.find(id);
  return found ? &found->info : nullptr;
}

const RootSignature* RecordedObjects::root_signature(ObjectId id) {
  return find_in(root_signatures_, id);
}

const CommandSignatureInfo* RecordedObjects::command_signature(ObjectId id) {
  const IndirectLayout* layout = indirect_layout(id);
  return layout ? &layout->info : nullptr;
}

const DescriptorHeapInfo* RecordedObjects::descriptor_heap(ObjectId id) {
  return find_in(heaps_, id);
}

Descriptor RecordedObjects::descriptor(ObjectId heap, uint32_t index) {
  const Descriptor* found = find_in(slots_[heap], index);
  return found ? *found : Descriptor{};
}

std::optional<BufferPlace> RecordedObjects::locate(uint64_t address) {
  return addresses_[device_].find(address);
}

}  // namespace fp
