#include "d3d12/record/own_objects.h"

#include "base/error.h"
#include "d3d12/record/hold.h"
#include "d3d12/record/registry.h"

namespace fp::record {
namespace {

// Gives a call the runtime's objects, and keeps what it names.
class CreationTranslator : public api::Translator {
 public:
  CreationTranslator(const std::map<Hash, Bytes>& brought, Object* like)
      : brought_(brought), like_(like) {}

  Creation creation;

 private:
  void* object(ObjectId id) override {
    const Hold& held = holds_.emplace_back(registry().find(id));
    if (!held) runtime_failed("the program has released object {}, which this needs", id);
    creation.objects.push_back(held.shared());
    return held->real;
  }

  ByteView shader(Hash hash) override {
    const auto found = brought_.find(hash);
    creation.shaders.push_back(found == brought_.end() ? shader_of(*like_->as<Creation>(), hash)
                                                       : keep_shader(found->second));
    return creation.shaders.back()->bytes;
  }

  const std::map<Hash, Bytes>& brought_;
  Object* like_;
  std::vector<Hold> holds_;
};

}  // namespace

const ShaderPtr& shader_of(const Creation& pipeline, Hash hash) {
  const auto found = std::ranges::find(pipeline.shaders, hash, &Shader::hash);
  if (found == pipeline.shaders.end()) runtime_failed("shader {} was not kept", to_hex(hash));
  return *found;
}

OwnObject::OwnObject(ObjectPtr object, Owned<IUnknown> real)
    : object_(std::move(object)), real_(std::move(real)) {
  if (!object_) runtime_failed("there was no memory to follow an object");
  gained_reference(*object_);  // Or it could not be held.
}

template <class Interface>
OwnObjectPtr OwnObject::make(const ObjectPtr& device, Bytes call,
                             const std::map<Hash, Bytes>& brought, Object* like) {
  CreationTranslator translator(brought, like);
  api::Arena arena;
  ByteReader in(call);
  const api::Call decoded = api::decode(in, arena, translator);
  const Gpu gpu = gpu_of(*device);
  Owned<Interface> real = gpu.make<Interface>(
      api::call_name(decoded.id),
      [&](REFIID iid, void** out) { return api::dispatch(gpu.device(), decoded, iid, out); });
  translator.creation.call = std::move(call);
  ObjectPtr object = add_created(device, real.get(), std::move(translator.creation));
  // `diff` lines draws up by the names of their pipelines.
  if (object && like) set_name(*object, registry().name_of(*like));
  return std::make_shared<OwnObject>(std::move(object), std::move(real));
}

#define FP_CAN_MAKE(Interface)                                              \
  template OwnObjectPtr OwnObject::make<Interface>(const ObjectPtr&, Bytes, \
                                                   const std::map<Hash, Bytes>&, Object*);
FP_CAN_MAKE(ID3D12PipelineState)
FP_CAN_MAKE(ID3D12RootSignature)
FP_CAN_MAKE(ID3D12CommandSignature)
#undef FP_CAN_MAKE

OwnObjectPtr OwnObject::make_buffer(const ObjectPtr& device, ByteView bytes, bool is_written) {
  // No shader can write to a readback heap, but one can to a custom heap that is like it.
  const D3D12_HEAP_PROPERTIES memory{.Type = D3D12_HEAP_TYPE_CUSTOM,
                                     .CPUPageProperty = D3D12_CPU_PAGE_PROPERTY_WRITE_BACK,
                                     .MemoryPoolPreference = D3D12_MEMORY_POOL_L0};
  const D3D12_RESOURCE_DESC desc = buffer_desc(
      align_up(bytes.size(), D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT),
      is_written ? D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS : D3D12_RESOURCE_FLAG_NONE);
  const Gpu gpu = gpu_of(*device);
  Owned<ID3D12Resource> real =
      gpu.make<ID3D12Resource>("making a buffer for prints", [&](REFIID iid, void** out) {
        return gpu.device()->CreateCommittedResource(
            &memory, D3D12_HEAP_FLAG_NONE, &desc, D3D12_RESOURCE_STATE_COMMON, nullptr, iid, out);
      });
  std::ranges::copy(bytes, map_buffer(real.get(), &kNoBytes));
  real->Unmap(0, nullptr);
  ObjectPtr object = add_resource(device, real.get(), {});
  return std::make_shared<OwnObject>(std::move(object), std::move(real));
}

}  // namespace fp::record
