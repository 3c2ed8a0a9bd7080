#include "d3d12/replay/replayed_objects.h"

#include "base/error.h"
#include "d3d12/api/calls.h"
#include "d3d12/interpret/feedback.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/views.h"
#include "d3d12/player/descriptor_writer.h"
#include "d3d12/player/gpu.h"

namespace fp {
namespace {

const IID& made_by(const api::Call& call) {
  if (call.as<api::device::CreateRootSignature>() ||
      call.as<api::device::CreateRootSignatureFromSubobjectInLibrary>()) {
    return Com<ID3D12RootSignature>::iid();
  }
  if (call.as<api::device::CreateCommittedResource2>()) return Com<ID3D12Resource>::iid();
  if (call.as<api::device::CreateQueryHeap>()) return Com<ID3D12QueryHeap>::iid();
  if (call.as<api::device::CreateCommandSignature>()) return Com<ID3D12CommandSignature>::iid();
  return state_object_desc(call) ? Com<ID3D12StateObject>::iid() : Com<ID3D12PipelineState>::iid();
}

std::string making(std::string_view what, ObjectId id) {
  return text("making {} {} again", what, id);
}

}  // namespace

void ReplayedObjects::add(const steps::Resource& body) {
  const ResourceInfo& info = body.info;
  if (body.states.size() != subresource_count(info.desc)) {
    bad_input("the capture is damaged: resource {} has the wrong number of states", info.id);
  }
  const bool fixed = has_fixed_state({info, {body.states}});
  const Com<IUnknown> placed = memory_.place_texture(body);
  if (placed) objects_[info.id] = placed;
  // The step before a feedback map's has made it.
  if (!placed && (!is_feedback_map(info.desc) || !object(info.id))) {
    Com<IUnknown> made;
    check(memory_.create(info, fixed ? body.states[0].state : D3D12_RESOURCE_STATE_COMMON,
                         made.out()),
          making("resource", info.id));
    objects_[info.id] = made;
  }
  resources_[info.id] = info;
  if (body.states[0].state == D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE)
    structure_buffers_.insert(info.id);
  if (info.address) addresses_[info.device].add(info.id, info.address, info.desc.Width);

  for (uint32_t index = 0; !fixed && !placed && index < body.states.size(); ++index) {
    const auto move = [&](D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to,
                          D3D12_RESOURCE_BARRIER_FLAGS flags) {
      if (from == to) return;
      first_barriers_.push_back(
          {.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
           .Flags = flags,
           .Transition = {api::pointer_for<ID3D12Resource>(info.id), index, from, to}});
    };
    const SubresourceState& now = body.states[index];
    if (now.layouts.enhanced()) {
      first_layouts_[list_type_for(now.layouts)].from_common(
          api::pointer_for<ID3D12Resource>(info.id), index, now.layouts);
      continue;
    }
    move(D3D12_RESOURCE_STATE_COMMON, now.state, D3D12_RESOURCE_BARRIER_FLAG_NONE);
    if (now.splitting) move(now.state, now.split_to, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  }
}

void ReplayedObjects::add(const steps::DescriptorHeap& body) {
  D3D12_DESCRIPTOR_HEAP_DESC desc = body.info.desc;
  desc.NodeMask = 0;
  Com<ID3D12DescriptorHeap> made;
  check(device_->CreateDescriptorHeap(&desc, made.iid(), made.out()),
        making("descriptor heap", body.info.id));
  DescriptorHeap heap{.captured = body.info,
                      .increment = device_->GetDescriptorHandleIncrementSize(desc.Type)};
  made->GetCPUDescriptorHandleForHeapStart(&heap.cpu);
  if (desc.Flags & D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE)
    made->GetGPUDescriptorHandleForHeapStart(&heap.gpu);
  objects_[body.info.id] = Com<IUnknown>(made.get());
  descriptor_heaps_[body.info.id] = heap;
}

void ReplayedObjects::add(const steps::Queue& body) {
  const D3D12_COMMAND_QUEUE_DESC desc{body.desc.Type};
  check(device_->CreateCommandQueue(&desc, Com<ID3D12CommandQueue>::iid(), objects_[body.id].out()),
        making("queue", body.id));
  queue_devices_[body.id] = body.device;
}

void ReplayedObjects::add(const steps::Created& body) {
  api::Arena arena;
  ByteReader in(body.call);
  const api::Call call = api::decode(in, arena, *this);
  Com<IUnknown> made;
  check(api::dispatch(device_, call, made_by(call), made.out()),
        text("{} for object {}", api::call_name(call.id), body.id));
  objects_[body.id] = made;
  shaders_.clear();
}

void ReplayedObjects::add(const steps::Descriptors& body) {
  current_device_ = body.device;
  for (const steps::Slot& slot : body.slots) {
    structure_slots_.erase({slot.heap, slot.index});
    if (structure_in(slot.descriptor)) structure_slots_[{slot.heap, slot.index}] = slot.descriptor;
    write_slot(slot);
  }
}

void ReplayedObjects::write_slot(const steps::Slot& slot) {
  const auto heap = descriptor_heaps_.find(slot.heap);
  if (heap == descriptor_heaps_.end() || slot.index >= heap->second.captured.desc.NumDescriptors)
    bad_input("the capture is damaged: a descriptor lies outside its heap");
  write_view(device_, slot.descriptor, *this,
             {heap->second.cpu.ptr + size_t{slot.index} * heap->second.increment});
}

uint64_t ReplayedObjects::structure(uint64_t captured) const {
  const auto found = structures_.find({current_device_, captured});
  return found == structures_.end() ? 0 : found->second.buffers.back()->GetGPUVirtualAddress();
}

uint64_t ReplayedObjects::structure_size(uint64_t captured) const {
  const auto found = structures_.find({current_device_, captured});
  return found == structures_.end() ? 0 : found->second.size;
}

void ReplayedObjects::give_structure_memory(uint64_t captured, uint64_t size) {
  const ResourceInfo info{.desc = buffer_desc(size, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS)};
  Com<ID3D12Resource> buffer;
  check(memory_.create(info, D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE, buffer.out()),
        "making memory for an acceleration structure");
  StructureMemory& memory = structures_[{current_device_, captured}];
  memory.owner = addresses_[current_device_].find(captured).value_or(BufferPlace{}).buffer;
  memory.buffers.push_back(buffer);
  memory.size = size;
  for (const auto& [place, view] : structure_slots_) {
    if (structure_in(view) == captured) write_slot({place.first, place.second, view});
  }
}

void ReplayedObjects::add(const steps::Destroyed& body) {
  if (const ResourceInfo* info = resource(body.id)) {
    addresses_[info->device].remove(info->id);
    auto inside = structures_.lower_bound({info->device, info->address});
    const auto end = structures_.lower_bound({info->device, info->address + info->desc.Width});
    while (inside != end)
      inside = inside->second.owner == body.id ? structures_.erase(inside) : std::next(inside);
  }
  structure_buffers_.erase(body.id);
  structure_slots_.erase(structure_slots_.lower_bound({body.id, 0}),
                         structure_slots_.upper_bound({body.id, UINT32_MAX}));
  resources_.erase(body.id);
  descriptor_heaps_.erase(body.id);
  queue_devices_.erase(body.id);
  objects_.erase(body.id);
  memory_.forget(body.id);
}

void ReplayedObjects::map_tiles(const steps::Tiles& body, ID3D12CommandQueue* queue) {
  const ResourceInfo* info = resource(body.resource);
  if (!info || !info->reserved)
    bad_input("the capture is damaged: tiles name no reserved resource");
  for (const auto& [tile, memory] : body.mappings) {
    const D3D12_TILED_RESOURCE_COORDINATE start = tile.coordinate();
    const D3D12_TILE_REGION_SIZE size{1};
    const bool maps = memory.heap != ObjectId::None;
    const D3D12_TILE_RANGE_FLAGS flags =
        maps ? D3D12_TILE_RANGE_FLAG_NONE : D3D12_TILE_RANGE_FLAG_NULL;
    queue->UpdateTileMappings(static_cast<ID3D12Resource*>(object(info->id)), 1, &start, &size,
                              maps ? memory_.heap(memory.heap, info->desc) : nullptr, 1, &flags,
                              &memory.index, &size.NumTiles, D3D12_TILE_MAPPING_FLAG_NONE);
  }
}

ID3D12CommandQueue* ReplayedObjects::use_queue(ObjectId id) {
  const auto device = queue_devices_.find(id);
  if (device == queue_devices_.end())
    bad_input("the capture is damaged: work names an unknown queue");
  current_device_ = device->second;
  return static_cast<ID3D12CommandQueue*>(object(id));
}

const ResourceInfo* ReplayedObjects::resource(ObjectId id) const {
  const auto found = resources_.find(id);
  return found == resources_.end() ? nullptr : &found->second;
}

Bytes ReplayedObjects::take_first_barriers(D3D12_COMMAND_LIST_TYPE type) {
  ByteWriter out;
  if (type == D3D12_COMMAND_LIST_TYPE_DIRECT && !first_barriers_.empty()) {
    api::encode(out, api::list::ResourceBarrier{static_cast<UINT>(first_barriers_.size()),
                                                first_barriers_.data()});
    first_barriers_.clear();
  }
  for (const D3D12_BARRIER_GROUP& round : first_layouts_[type].rounds()) {
    api::encode(out, api::list::Barrier{1, &round});
  }
  first_layouts_.erase(type);
  return out.copy();
}

void* ReplayedObjects::object(ObjectId id) {
  // Only SetDescriptorHeaps names one. Heaps of the two types may have had the same handles.
  if (const auto heap = descriptor_heaps_.find(id); heap != descriptor_heaps_.end()) {
    bound_heaps_[heap->second.captured.desc.Type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER] = id;
  }
  const auto found = objects_.find(id);
  return found == objects_.end() ? nullptr : found->second.get();
}

uint64_t ReplayedObjects::address(uint64_t address) {
  if (const uint64_t ours = structure(address)) return ours;
  const auto place = addresses_[current_device_].find(address);
  if (!place || structure_buffers_.contains(place->buffer)) return 0;
  return static_cast<ID3D12Resource*>(object(place->buffer))->GetGPUVirtualAddress() +
         place->offset;
}

uint64_t ReplayedObjects::gpu_handle(uint64_t handle) {
  const auto inside = [&](const DescriptorHeap& heap) -> uint64_t {
    const auto index = heap.captured.index_of(handle);
    return index && heap.gpu.ptr ? heap.gpu.ptr + uint64_t{*index} * heap.increment : 0;
  };
  for (const ObjectId id : bound_heaps_) {
    const auto heap = descriptor_heaps_.find(id);
    if (heap != descriptor_heaps_.end() && inside(heap->second)) return inside(heap->second);
  }
  // Runtimes let a UAV clear name a heap that is not bound.
  for (const auto& [id, heap] : descriptor_heaps_) {
    if (const uint64_t translated = inside(heap)) return translated;
  }
  return 0;
}

ByteView ReplayedObjects::shader(Hash hash) { return shaders_.emplace_back(source_.shader(hash)); }

}  // namespace fp
