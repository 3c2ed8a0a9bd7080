#include "d3d12/stored/stored_objects.h"

#include "base/error.h"
#include "d3d12/interpret/subresources.h"

namespace fp {
namespace {

auto* find_in(auto& map, auto key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace

StoredObjects::StoredObjects(StepSource& source)
    : shaders_([&source, known = std::map<Hash, std::shared_ptr<const PipelineShader>>()](
                   Hash hash) mutable {
        auto& shader = known[hash];
        if (!shader) shader = pipeline_shader(hash, source.shader(hash));
        return shader;
      }) {}

void StoredObjects::follow(const Step& step) {
  step.visit([&](const auto& body) {
    if constexpr (requires { add(body); }) add(body);
    if constexpr (requires { body.queue; }) use_queue(body.queue);
  });
}

void StoredObjects::add(const steps::Resource& resource) {
  const ResourceInfo& info = resource.info;
  if (resource.states.size() != subresource_count(info.desc)) {
    bad_input("the capture is damaged: resource {} has the wrong number of states", info.id);
  }
  forget_place(info.id);
  resources_[info.id] = {info, {resource.states}};
  if (info.heap != ObjectId::None) placed_[info.heap].add(info.id, info.in_heap());
  if (info.address != 0) addresses_[info.device].add(info.id, info.address, info.desc.Width);
}

void StoredObjects::add(const steps::DescriptorHeap& heap) { heaps_[heap.info.id] = heap.info; }

void StoredObjects::add(const steps::Created& created) {
  api::Arena arena;
  api::Translator untranslated;
  ByteReader in(created.call);
  const api::Call call = api::decode(in, arena, untranslated);
  try {
    if (auto signature = root_signature_made_by(call))
      root_signatures_.emplace(created.id, std::move(*signature));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the capture has a gap for it.
  }
  if (const auto* command = call.as<api::device::CreateCommandSignature>()) {
    if (command->pDesc) command_signatures_[created.id] = read_command_signature(*command->pDesc);
  } else if (call.as<api::device::CreateGraphicsPipelineState>() ||
             call.as<api::device::CreateComputePipelineState>() ||
             call.as<api::device::CreatePipelineState>() || state_object_desc(call)) {
    PipelineInfo made{.streams_output = api::pipeline_parts(call).streams_output};
    for (const Hash hash : shaders_named(created)) {
      if (auto shader = shaders_(hash)) made.shaders.push_back(std::move(shader));
    }
    for (const ObjectId id : state_object_parts(call)) {
      if (const PipelineInfo* part = pipeline(id)) made.include(*part);
    }
    pipelines_[created.id] = std::move(made);
  }
}

void StoredObjects::add(const steps::Exported& exported) {
  pipelines_[exported.id].exports = std::make_shared<Exports>(exported.exports);
  for (const Export& each : exported.exports.all) {
    if (each.is_program()) programs_[each.identifier] = exported.id;
  }
}

void StoredObjects::add(const steps::Descriptors& descriptors) {
  device_ = descriptors.device;
  for (const steps::Slot& slot : descriptors.slots)
    slots_.set(slot.heap, slot.index, slot.descriptor);
}

void StoredObjects::forget_place(ObjectId id) {
  const TrackedResource* known = resource(id);
  if (!known) return;
  addresses_[known->info.device].remove(id);
  placed_[known->info.heap].remove(id, known->info.in_heap());
}

void StoredObjects::add(const steps::Destroyed& destroyed) {
  forget_place(destroyed.id);
  resources_.erase(destroyed.id);
  heaps_.erase(destroyed.id);
  slots_.forget(destroyed.id);
}

void StoredObjects::add(const steps::Restart&) {
  resources_.clear();
  placed_.clear();
  addresses_.clear();
  slots_ = {};
}

TrackedResource* StoredObjects::resource(ObjectId id) { return find_in(resources_, id); }

std::vector<TrackedResource*> StoredObjects::aliases(const TrackedResource& resource) {
  const ResourceInfo& info = resource.info;
  std::vector<TrackedResource*> all;
  for (const ObjectId id : placed_[info.heap].others_in(info.in_heap(), info.id))
    all.push_back(&resources_.at(id));
  return all;
}

const PipelineInfo* StoredObjects::pipeline(ObjectId id) { return find_in(pipelines_, id); }

const RootSignature* StoredObjects::root_signature(ObjectId id) {
  return find_in(root_signatures_, id);
}

const CommandSignatureInfo* StoredObjects::command_signature(ObjectId id) {
  return find_in(command_signatures_, id);
}

const DescriptorHeapInfo* StoredObjects::descriptor_heap(ObjectId id) {
  return find_in(heaps_, id);
}

std::optional<BufferPlace> StoredObjects::locate(uint64_t address) {
  return addresses_[device_].find(address);
}

}  // namespace fp
