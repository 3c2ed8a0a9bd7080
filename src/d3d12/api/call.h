// A decoded call, and the ways to get, print and run one. The types of the calls' arguments are
// generated into "d3d12/api/calls.h", as list::DrawInstanced or device::CreateQueryHeap.
#pragma once

#include <concepts>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "d3d12/api/descriptor.h"
#include "d3d12/api/direct3d.h"

namespace fp::api {

enum class CallId : uint16_t;

// Holds decoded arguments, and all that they point to.
using Arena = std::pmr::monotonic_buffer_resource;

// For one call after another, released in between. A usual call then takes nothing from the heap.
class CallArena : public Arena {
 public:
  CallArena() : Arena(room_, sizeof room_) {}

 private:
  std::byte room_[4096];
};

struct Call {
  CallId id{};
  const void* arguments = nullptr;
  ByteView bytes;  // Its encoding, to decode again with another Translator.

  // Null if it is another call.
  template <class T>
  const T* as() const {
    return id == T::id ? static_cast<const T*>(arguments) : nullptr;
  }
};

// Not a method: what a CPU descriptor held when the next call on the tape, which names it, was
// recorded.
struct View {
  static constexpr CallId id{0};
  D3D12_CPU_DESCRIPTOR_HANDLE handle;
  Descriptor descriptor;
};

// Untranslated arguments hold an object's id where its pointer would be.
inline ObjectId id_of(const void* untranslated) {
  return ObjectId{reinterpret_cast<uintptr_t>(untranslated)};
}

template <class T>
T* pointer_for(ObjectId id) {
  return reinterpret_cast<T*>(static_cast<uintptr_t>(id));  // NOLINT(performance-no-int-to-ptr)
}

// Decides what decoding puts in place of the values that belong to one run. Null objects and zero
// addresses are not passed to it, nor is anything in a View. This base class translates nothing.
class Translator {
 public:
  virtual ~Translator() = default;
  virtual void* object(ObjectId id) { return pointer_for<void>(id); }
  virtual uint64_t address(uint64_t address) { return address; }
  virtual uint64_t gpu_handle(uint64_t handle) { return handle; }
  virtual uint64_t cpu_handle(uint64_t handle) { return handle; }
  // A shader is encoded as its hash alone. The bytes must outlive the decoded call.
  virtual ByteView shader(Hash /*hash*/) { return {}; }
};

template <class T>
concept CallType = std::same_as<decltype(T::id), const CallId>;

// Appends a call whose arguments are untranslated. encoder.h encodes live ones.
template <CallType T>
void encode(ByteWriter& out, const T& call);

// Reads one call. Damaged input throws an Error for bad input.
Call decode(ByteReader& in, Arena& arena, Translator& translator);

// The method's name, as DrawInstanced.
std::string_view call_name(CallId id);

// Why a call is followed while no capture runs. generator/d3d12.toml lists them.
enum class Followed : uint8_t { States, Builds, Queries };

template <class T, Followed why>
concept FollowedFor = T::followed == why;

// The arguments of an encoded call as one JSON object, keyed by the parameters' names.
std::string arguments_json(ByteView encoded);

// Runs a translated call on a list. False if the list lacks the interface that has the method.
// View, Reset, Close and ExecuteBundle are left to the caller: they do nothing, and give true.
bool dispatch(ID3D12GraphicsCommandList* list, const Call& call);

// Runs a translated call on a queue.
HRESULT dispatch(ID3D12CommandQueue* queue, const Call& call);

// Runs a translated call that makes an object. E_NOINTERFACE if the device lacks the method.
HRESULT dispatch(ID3D12Device* device, const Call& call, REFIID iid, void** object);

// The shaders and fixed state of any call that makes a pipeline, a stream included.
struct PipelineParts {
  ID3D12RootSignature* root_signature = nullptr;
  std::vector<D3D12_SHADER_BYTECODE> shaders;  // Those that are present.
  bool streams_output = false;
};
PipelineParts pipeline_parts(const Call& call);

// One of the runtime's structures that holds no pointer, on its own.
#define FP_PACKED_STRUCT(Type)                   \
  void pack(ByteWriter& out, const Type& value); \
  void unpack(ByteReader& in, Type& value)

}  // namespace fp::api

namespace fp {
FP_PACKED_STRUCT(D3D12_CLEAR_VALUE);
FP_PACKED_STRUCT(D3D12_COMMAND_QUEUE_DESC);
FP_PACKED_STRUCT(D3D12_DESCRIPTOR_HEAP_DESC);
FP_PACKED_STRUCT(D3D12_HEAP_DESC);
FP_PACKED_STRUCT(D3D12_HEAP_PROPERTIES);
FP_PACKED_STRUCT(D3D12_RESOURCE_DESC);
#undef FP_PACKED_STRUCT
}  // namespace fp
