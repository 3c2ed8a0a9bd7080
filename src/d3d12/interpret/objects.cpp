#include "d3d12/interpret/objects.h"

#include "base/error.h"

namespace fp {

std::vector<TrackedResource*> Objects::inactive() {
  std::vector<TrackedResource*> all;
  for (const ObjectId id : inactive_) {
    if (TrackedResource* alive = resource(id)) all.push_back(alive);
  }
  return all;
}

void Objects::set_active(TrackedResource& resource, bool active) {
  resource.state.active = active;
  active ? void(inactive_.erase(resource.info.id)) : void(inactive_.insert(resource.info.id));
}

void Objects::for_descriptors(ObjectId heap, Range slots, SlotPurpose,
                              const std::function<void(const Descriptor&)>& visit) {
  for (uint64_t index = slots.first; index < slots.end; ++index) visit(descriptor(heap, index));
}

std::shared_ptr<const PipelineShader> pipeline_shader(Hash hash, ByteView bytecode) {
  try {
    return std::make_shared<PipelineShader>(hash, read_shader(bytecode));
  } catch (const Error&) {
    return std::make_shared<PipelineShader>(hash, ShaderInfo{}, false);
  }
}

Objects& no_objects() {
  static auto* const none = new Objects;  // A program's threads may outlive static objects.
  return *none;
}

}  // namespace fp
