// Objects that the tool makes for the program's work to use. They are registered like the
// program's, so that a tape can name them and a capture holds them.
#pragma once

#include "d3d12/record/object.h"

namespace fp::record {

// It must live until the GPU is done with it. Making one throws an Error if the runtime fails.
class OwnObject {
 public:
  // From an encoded call that makes a pipeline, a root signature or a command signature. `brought`
  // has the shaders that it names, unless the pipeline `like` has them.
  template <class Interface>
  static std::shared_ptr<const OwnObject> make(const ObjectPtr& device, Bytes call,
                                               const std::map<Hash, Bytes>& brought = {},
                                               Object* like = nullptr);
  // A buffer that the CPU can map: one that shaders write, or one that they read constants from.
  static std::shared_ptr<const OwnObject> make_buffer(const ObjectPtr& device, ByteView bytes,
                                                      bool is_written);

  OwnObject(ObjectPtr object, Owned<IUnknown> real);
  OwnObject(const OwnObject&) = delete;
  ~OwnObject() { remove(*object_); }

  Object& object() const { return *object_; }
  uint64_t address() const { return object_->as<Resource>()->tracked.info.address; }

 private:
  ObjectPtr object_;
  Owned<IUnknown> real_;  // It ends first, since it counts on the device's Object.
};
using OwnObjectPtr = std::shared_ptr<const OwnObject>;

// For the tool's objects on one of the program's devices.
inline Gpu gpu_of(Object& device) {
  return {device.real_as<ID3D12Device>(), device.as<Device>()->hidden};
}

// Of one that a pipeline's call names. Throws an Error if it is none of those.
const ShaderPtr& shader_of(const Creation& pipeline, Hash hash);

}  // namespace fp::record
