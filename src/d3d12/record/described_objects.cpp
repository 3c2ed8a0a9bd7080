#include "d3d12/record/described_objects.h"

#include "base/text.h"
#include "d3d12/api/calls.h"
#include "d3d12/interpret/feedback.h"
#include "d3d12/record/ran_on.h"
#include "d3d12/record/registry.h"

namespace fp::record {
namespace {

// Only the newer description has its mip region.
steps::Created feedback_map(const Object& map) {
  D3D12_RESOURCE_DESC1 desc{};
  if (const auto newer = query<ID3D12Resource2>(map.real)) newer->GetDesc1(&desc);
  const D3D12_HEAP_PROPERTIES memory{D3D12_HEAP_TYPE_DEFAULT};
  ByteWriter call;
  api::encode(call, api::device::CreateCommittedResource2{&memory, D3D12_HEAP_FLAG_NONE, &desc});
  return {map.id, call.copy()};
}

}  // namespace

Described& DescribedObjects::describe(const ObjectPtr& object) {
  const auto [entry, is_new] = described_.try_emplace(object->id, object);
  Described& described = entry->second;
  if (!is_new) return described;

  described.learnt = &learnt_of(*object);
  if (changes_ == Changes::Followed) registry().watch(*object, true);
  if (auto* resource = object->as<Resource>()) {
    if (is_feedback_map(resource->tracked.info.desc)) add(feedback_map(*object));
    if (resource->heap) describe(resource->heap);
    add(steps::Resource{resource->tracked.info, resource->tracked.state.subresources});
  } else if (const auto* heap = object->as<Heap>()) {
    add(steps::Heap{object->id, heap->desc});
  } else if (const auto* descriptors = object->as<DescriptorHeap>()) {
    add(steps::DescriptorHeap{descriptors->info});
  } else if (const auto* queue = object->as<Queue>()) {
    for (const steps::Meta& fact : facts_of_adapter(object->device->as<Device>()->adapter))
      add(fact);
    if (const uint32_t lanes = object->device->as<Device>()->wave_size)
      add(steps::Meta{steps::kWaveSize, std::to_string(lanes)});
    add(steps::Queue{object->id, object->device->id, queue->desc});
  } else if (const auto* creation = object->as<Creation>()) {
    describe_created(*creation, described);
  }
  if (std::string name = registry().name_of(*object); !name.empty()) {
    add(steps::Name{object->id, std::move(name)});
  }
  return described;
}

std::vector<ObjectId> DescribedObjects::write_changes(Journal& journal) {
  write_new(journal);
  std::vector<ObjectId> destroyed;
  for (auto& [id, name] : registry().take_changes()) {
    if (name) {
      journal.write(steps::Name{id, std::move(*name)});
    } else if (described_.erase(id)) {
      journal.write(steps::Destroyed{id});
      destroyed.push_back(id);
    }
  }
  return destroyed;
}

void DescribedObjects::forget_all() {
  unwritten_.clear();
  if (described_.empty() || changes_ == Changes::Ignored) return described_.clear();
  for (const auto& [id, described] : described_) registry().watch(*described.object, false);
  described_.clear();
  registry().take_changes();
}

void DescribedObjects::write_new(Journal& journal) {
  if (unwritten_.empty()) return;
  journal.write_later([all = std::exchange(unwritten_, {})](SpoolChunks& out) {
    for (const auto& write : all) write(out);
  });
}

void DescribedObjects::describe_created(const Creation& creation, Described& described) {
  if (creation.call.empty()) {
    add(steps::Missed{
        {GapKind::Unsupported,
         0,
         {},
         text("object {} was made with arguments that cannot be recorded", described.object->id)}});
    return;
  }
  for (const ObjectPtr& part : creation.objects) describe(part);
  for (const ShaderPtr& shader : creation.shaders) describe_shader(shader);
  add(steps::Created{described.object->id, creation.call});
  if (const std::string& why = described.learnt->failure; !why.empty()) {
    add(steps::Missed{
        {GapKind::Unsupported, 0, {}, "what a root signature binds is not captured: " + why}});
  }
  if (creation.exports) add(steps::Exported{described.object->id, *creation.exports});
}

void DescribedObjects::describe_shader(const ShaderPtr& shader) {
  if (!shaders_.insert(shader->hash).second) return;
  unwritten_.emplace_back([shader](SpoolChunks& out) { out.add_blob(shader->bytes); });
  add(steps::shader_step(*learnt_of(*shader)));
}

}  // namespace fp::record
