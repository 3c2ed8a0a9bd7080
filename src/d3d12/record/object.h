// What the recorder keeps of each of the program's objects.
#pragma once

#include <set>
#include <variant>

#include "capture/spin_lock.h"
#include "capture/zeroed_array.h"
#include "d3d12/interpret/objects.h"
#include "d3d12/interpret/tile_map.h"
#include "d3d12/plan/steps.h"
#include "d3d12/player/gpu.h"
#include "d3d12/record/heap_index.h"
#include "d3d12/record/recorder.h"
#include "model/marker_stack.h"
#include "model/range_set.h"

namespace fp::record {

struct DescriptorHeap {
  DescriptorHeapInfo info;
  HeapIndex::Handles handles;  // Its maker sets their start, and the index the rest.
  ZeroedArray<Slot> memory;
  std::span<Slot> slots;
  HeapIndex::Hint* hint = nullptr;
};

struct Learnt;
struct StructureBuild;

struct Device {
  std::string adapter;
  uint32_t wave_size = 0;  // 0 unless all of its waves have the same.
  HiddenReferences hidden{0};

  // Apart from it, since every object is as large as a device.
  std::vector<HeapIndex> heaps{D3D12_DESCRIPTOR_HEAP_TYPE_NUM_TYPES};

  // Under the registry's lock.
  AddressMap addresses;
  RangeSet freed_addresses;
  std::vector<ObjectId> queues;
  std::map<uint64_t, std::shared_ptr<const StructureBuild>> structures;  // By address.
  std::set<std::pair<Identifier, ObjectId>> programs;  // Each with its state object.
};

struct Heap {
  D3D12_HEAP_DESC desc{};
  NamedRanges placed;  // Under the registry's lock.
};

struct Resource {
  TrackedResource tracked;         // Its state is the backlog's, or a session's that closed it.
  std::unique_ptr<TileMap> tiles;  // Under the session's lock. Null until a tile is mapped.
  ObjectPtr heap;
  bool shared = false;             // Others may write it at any time.
  std::atomic<bool> stale{false};  // It changed in a way that no tape shows.
};

struct Queue {
  D3D12_COMMAND_QUEUE_DESC desc{};
  // The runtime has a wait from this queue that may never be met, so nothing may wait for it.
  std::atomic<bool> blocked{false};
  // These two change only as the backlog catches up.
  MarkerStack<steps::Marker> markers;
  std::array<size_t, 2> markers_left_out{};  // By MarkerPlace: those that lie too deep to be kept.
};

struct Fence {
  // What the latest signal that can run will set it to. The backlog's, or a session's that closed
  // it.
  std::optional<uint64_t> promised;
};

struct Object : std::enable_shared_from_this<Object> {
  ObjectId id = ObjectId::None;
  IUnknown* real = nullptr;
  ObjectPtr device;  // Null for a device.
  std::variant<std::monostate, Device, Heap, Resource, DescriptorHeap, Queue, Fence, Creation>
      detail;

  std::atomic<int> residency{1};

  // Under the registry's lock.
  std::string name;
  bool watched = false;

  SpinLock lock;           // Over the rest.
  int64_t references = 0;  // The program's.
  uint32_t holds = 0;
  uint32_t put_off = 0;  // Releases that wait for the holds to end.
  bool destroyed = false;
  std::shared_ptr<const Learnt> learnt;  // Of a Creation, once a capture has needed it.

  template <class T>
  T* as() {
    return std::get_if<T>(&detail);
  }
  template <class Interface>
  Interface* real_as() const {
    return static_cast<Interface*>(real);
  }
};

}  // namespace fp::record
