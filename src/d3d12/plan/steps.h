// The steps of a capture, which stand in an order that the GPU could have run. An object's step
// comes before the first that names it. steps.cpp says how each is stored, which is the same in a
// spool and in the `records` table.
#pragma once

#include "base/error.h"
#include "d3d12/interpret/interpreter.h"
#include "d3d12/interpret/tile_map.h"
#include "d3d12/plan/plan.h"
#include "model/common_steps.h"

namespace fp::steps {

// A key of `meta`: the program switched on the shader models that need no signature.
constexpr const char* kExperimentalShaders = "experimental_shaders";

struct Resource {
  static constexpr Kind kind = Kind::Resource;
  ResourceInfo info;
  std::vector<SubresourceState> states;
};

struct Heap {
  static constexpr Kind kind = Kind::Heap;
  ObjectId id{};
  D3D12_HEAP_DESC desc{};
};

struct DescriptorHeap {
  static constexpr Kind kind = Kind::DescriptorHeap;
  DescriptorHeapInfo info;
};

struct Queue {
  static constexpr Kind kind = Kind::Queue;
  ObjectId id{};
  ObjectId device{};
  D3D12_COMMAND_QUEUE_DESC desc{};
};

// An object that one call of the device makes again.
struct Created {
  static constexpr Kind kind = Kind::Created;
  ObjectId id{};
  Bytes call;
};

// Follows the step that makes a state object.
struct Exported {
  static constexpr Kind kind = Kind::Exported;
  ObjectId id{};
  Exports exports;
};

// An acceleration structure from before the capture, as a build that makes one like it. It follows
// the structures that its instances name.
struct Structure {
  static constexpr Kind kind = Kind::Structure;
  ObjectId device{};
  Bytes build;
  std::vector<uint64_t> addresses;  // Where each of the plan's copies lay.
  Plan plan;
};

inline Shader shader_step(const PipelineShader& shader) {
  return {shader.hash, std::string(shader.stage()), shader.info.order_dependent};
}

struct Slot {
  ObjectId heap{};
  uint32_t index = 0;
  Descriptor descriptor;
};

// The slots that the next submission can reach, and that changed since they were last given.
struct Descriptors {
  static constexpr Kind kind = Kind::Descriptors;
  ObjectId device{};
  std::vector<Slot> slots;
};

struct TileMapping {
  Tile tile;
  TileMemory memory;  // With no heap, the tile is unmapped.
};

// The tiles of a reserved resource whose mappings changed since they were last given.
struct Tiles {
  static constexpr Kind kind = Kind::Tiles;
  ObjectId resource{};
  std::vector<TileMapping> mappings;
};

// What the next submission needs in its resources: a plan with no calls.
struct Contents {
  static constexpr Kind kind = Kind::Contents;
  Plan plan;
};

struct List {
  ObjectId id{};
  Bytes calls;
};

struct Submission {
  static constexpr Kind kind = Kind::Submission;
  ObjectId queue{};
  std::vector<List> lists;
  Plan plan;
};

std::vector<TapedList> tapes_of(const Submission& submission);

struct QueueCall {
  static constexpr Kind kind = Kind::QueueCall;
  ObjectId queue{};
  Bytes call;
};

struct Marker {
  bool on_queue = false;  // Else a list began it.
  uint32_t metadata = 0;  // With `data`, the arguments of its BeginEvent.
  Bytes data;
};

// The markers that work from outside the capture left open on a queue, outermost first.
struct OpenMarkers {
  static constexpr Kind kind = Kind::OpenMarkers;
  ObjectId queue{};
  std::vector<Marker> markers;
};

struct Message {
  uint32_t call = 0;      // Or kNoCall, for the submission as a whole.
  uint32_t severity = 0;  // A D3D12_MESSAGE_SEVERITY.
  uint32_t number = 0;    // A D3D12_MESSAGE_ID.
  std::string text;
};

// What the debug layer said of the latest submission.
struct Messages {
  static constexpr Kind kind = Kind::Messages;
  std::vector<Message> all;
};

struct Present {
  static constexpr Kind kind = Kind::Present;
  ObjectId queue{};
  ObjectId back_buffer{};
  Plan plan;
};

// clang-format off
#define FP_EACH_OWN_STEP(X)                                                                   \
  X(Resource) X(Heap) X(DescriptorHeap) X(Queue) X(Created) X(Descriptors) X(Contents)        \
  X(Submission) X(QueueCall) X(Present) X(Tiles) X(Exported) X(Structure) X(OpenMarkers) X(Messages)
#define FP_EACH_STEP(X) FP_EACH_COMMON_STEP(X) FP_EACH_OWN_STEP(X)
// clang-format on

}  // namespace fp::steps

FP_EACH_OWN_STEP(FP_DECLARE_STORED_FORM)

namespace fp::steps {

// A step that was stored in a file or spool of that format, as `unpacked` takes it.
Bytes upgraded(uint32_t format, Kind kind, Bytes bytes);

// Calls `visitor` with the step that the bytes hold. Throws an Error for bad input.
void visit(int64_t kind, ByteView bytes, auto visitor) {
#define FP_VISIT(Typed) \
  case Kind::Typed: visitor(unpacked<Typed>(bytes)); break;
  switch (known_kind(kind)) {
    FP_EACH_STEP(FP_VISIT)
    case Kind::Layouts: bad_input("the capture is damaged: it holds a step of another API");
  }
#undef FP_VISIT
}

}  // namespace fp::steps
