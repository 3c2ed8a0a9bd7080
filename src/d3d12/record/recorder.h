// All that the wrappers tell the recorder. Every Direct3D pointer here is the runtime's own, never
// a wrapper. Every function is safe on any thread, and none throws: a fault ends the capture
// instead.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/hash.h"
#include "d3d12/api/descriptor.h"
#include "d3d12/interpret/exports.h"
#include "d3d12/player/gpu.h"
#include "d3d12/record/tape.h"
#include "format/capture_settings.h"

namespace fp {
struct OwnList;
struct PipelineShader;
}  // namespace fp

namespace fp::record {

// What the recorder keeps of one of the program's objects.
struct Object;
using ObjectPtr = std::shared_ptr<Object>;

ObjectId id_of(const Object& object) noexcept;

// Once, before the first device is made.
void start(const CaptureSettings& settings) noexcept;

// ---- Objects. Each add_ is called once for an object, after the runtime made it. ----

struct ResourceOrigin {
  ObjectPtr heap;  // Of a placed resource.
  uint64_t heap_offset = 0;
  bool reserved = false;
  bool back_buffer = false;
  bool shared = false;  // Opened from a shared handle.
  D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COMMON;
  std::optional<D3D12_BARRIER_LAYOUT> layout;  // Given instead of a state.
  std::optional<D3D12_CLEAR_VALUE> clear_value;
  std::vector<DXGI_FORMAT> castable_formats;
};

// A shader's bytecode, kept once however many pipelines name it.
struct Shader {
  Hash hash;
  Bytes bytes;

  mutable std::mutex mutex;
  mutable std::shared_ptr<const PipelineShader> learnt;  // Once a capture has needed it.
};
using ShaderPtr = std::shared_ptr<const Shader>;
ShaderPtr keep_shader(ByteView bytecode);

// How to make an object again.
struct Creation {
  // A method of the device, encoded, or nothing if it cannot be. A load from a pipeline library
  // counts as a Create.
  Bytes call;
  std::vector<ShaderPtr> shaders;          // Those that the call names.
  std::vector<ObjectPtr> objects;          // Likewise.
  std::shared_ptr<const Exports> exports;  // Of a state object. The recorder fills it in.
};

ObjectPtr add_device(ID3D12Device* real, std::string adapter) noexcept;
ObjectPtr add_resource(const ObjectPtr& device, ID3D12Resource* real,
                       ResourceOrigin origin) noexcept;
ObjectPtr add_heap(const ObjectPtr& device, ID3D12Heap* real) noexcept;
ObjectPtr add_descriptor_heap(const ObjectPtr& device, ID3D12DescriptorHeap* real) noexcept;
ObjectPtr add_queue(const ObjectPtr& device, ID3D12CommandQueue* real) noexcept;
ObjectPtr add_fence(const ObjectPtr& device, ID3D12Fence* real) noexcept;
// Pipelines, root signatures, query heaps, command signatures and state objects.
ObjectPtr add_created(const ObjectPtr& device, IUnknown* real, Creation creation) noexcept;
// Whatever replay does not make again, such as lists and allocators.
ObjectPtr add_other(const ObjectPtr& device, IUnknown* real) noexcept;

// The runtime is destroying it.
void remove(Object& object) noexcept;
void set_name(Object& object, std::string name) noexcept;

// The program's AddRef and Release, passed to the runtime. They return the count that the program
// would see without the tool. The caller keeps `object` alive through a release.
ULONG add_ref(Object& object) noexcept;
ULONG release(Object& object) noexcept;
// The runtime gave the program a reference itself: from a creation, QueryInterface or GetBuffer.
void gained_reference(Object& object) noexcept;

// The CPU changed a texture, through WriteToSubresource or a mapping.
void wrote_texture(Object& resource) noexcept;

// MakeResident adds 1 and Evict takes 1 away. An object starts at 1.
void change_residency(Object& object, int change) noexcept;

// ---- Descriptors. A handle in no known heap is ignored, and reads as unwritten. ----

void write_descriptor(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type,
                      D3D12_CPU_DESCRIPTOR_HANDLE handle, const Descriptor& descriptor) noexcept;
Descriptor read_descriptor(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type,
                           D3D12_CPU_DESCRIPTOR_HANDLE handle) noexcept;
void copy_descriptors(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type, uint32_t count,
                      D3D12_CPU_DESCRIPTOR_HANDLE to, D3D12_CPU_DESCRIPTOR_HANDLE from) noexcept;

class HeapIndex;
// One for each type of heap.
HeapIndex* descriptor_heaps(Object& device) noexcept;

struct DescriptorRanges {
  uint32_t count = 0;
  const D3D12_CPU_DESCRIPTOR_HANDLE* starts = nullptr;
  const UINT* sizes = nullptr;  // Null if each range is one descriptor.
};
void copy_descriptors(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type, const DescriptorRanges& to,
                      const DescriptorRanges& from) noexcept;

// ---- Lists. ----

// The program has closed the list that this is the tape of.
void closed_list(const ObjectPtr& device, const std::shared_ptr<const Tape>& tape) noexcept;
// The program starts to record a list. Its thread does what submissions have put off.
void reset_list() noexcept;

// ---- Queues. These pass the call to the runtime themselves, now or once its waits are met. ----

struct SubmittedList {
  ID3D12CommandList* real = nullptr;
  ObjectPtr object;  // Null, as the tape is, for a list that has no wrapper.
  std::shared_ptr<const Tape> tape;
  // Set while the submission is held, since the program may reset `real` in the meantime.
  std::shared_ptr<OwnList> spare;
};
inline bool is_taped(const SubmittedList& list) {
  return list.object && list.tape && list.tape->closed;
}
inline bool is_playable(const SubmittedList& list) {
  return is_taped(list) && !list.tape->incomplete;
}

// For lists whose tapes are plain. False if they need more than passing on, and nothing was done.
bool execute_plain(Object& queue, std::span<ID3D12CommandList* const> lists,
                   std::span<const ByteView> effects) noexcept;
void execute(Object& queue, std::vector<SubmittedList> lists) noexcept;
HRESULT queue_signal(Object& queue, Object& fence, uint64_t value) noexcept;
HRESULT queue_wait(Object& queue, Object& fence, uint64_t value) noexcept;
HRESULT fence_signal(Object& fence, uint64_t value) noexcept;

// Any other work on a queue: markers and tile mappings. The caller passes it to the runtime
// afterwards; `call` is its encoding.
void queue_call(Object& queue, ByteView call) noexcept;

// Around a Present that is not a test. Presents to every swap chain count towards the frame number.
void before_present(Object& queue, Object& back_buffer) noexcept;
void after_present() noexcept;

// The program has learnt that a device was removed, and may end at once.
void device_removed() noexcept;

// The user asked for a capture: it starts after the next Present.
void trigger() noexcept;

// The program starts and ends a capture itself. False if one is running already, or none is.
bool begin_capture() noexcept;
bool end_capture() noexcept;

// How many frames the program has presented.
uint64_t presents() noexcept;

}  // namespace fp::record
