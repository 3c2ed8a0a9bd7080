// The steps of a capture, which stand in an order that the GPU could have run. An object's step
// comes before the first that names it. steps.cpp says how each is stored, which is the same in a
// spool and in the `records` table.
#pragma once

#include "d3d12/interpret/interpreter.h"
#include "d3d12/interpret/tile_map.h"
#include "d3d12/plan/plan.h"
#include "format/packing.h"

namespace fp::steps {

// These numbers are stored.
enum class Kind : uint8_t {
  Meta = 1,
  Resource = 2,
  Heap = 3,
  DescriptorHeap = 4,
  Queue = 5,
  Created = 6,
  Shader = 7,
  Name = 8,
  Destroyed = 9,
  Restart = 10,
  Descriptors = 11,
  Contents = 12,
  Submission = 13,
  QueueCall = 14,
  Present = 15,
  Data = 16,
  Missed = 17,
  End = 18,
  Tiles = 19,
  Snapshot = 20,
  Stall = 21,
  Exported = 22,
  Structure = 23,
  OpenMarkers = 24,
  Messages = 25,
};

// A key of `meta`: the program switched on the shader models that need no signature.
constexpr const char* kExperimentalShaders = "experimental_shaders";
// Another: how many lanes the waves of the live run had, if that was fixed.
constexpr const char* kWaveSize = "wave_size";

struct Meta {
  static constexpr Kind kind = Kind::Meta;
  std::string key;
  std::string value;
};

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

// Its bytecode is the blob of that hash.
struct Shader {
  static constexpr Kind kind = Kind::Shader;
  Hash hash;
  std::string stage;
  bool order_dependent = false;
};

inline Shader shader_step(const PipelineShader& shader) {
  return {shader.hash, std::string(shader.stage()), shader.info.order_dependent};
}

struct Name {
  static constexpr Kind kind = Kind::Name;
  ObjectId id{};
  std::string name;
};

struct Destroyed {
  static constexpr Kind kind = Kind::Destroyed;
  ObjectId id{};
};

// Work ran that is not in the capture. Every object and its contents will be given again.
struct Restart {
  static constexpr Kind kind = Kind::Restart;
};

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

// What an earlier plan's copy found: a blob, or why there is none.
struct Data {
  static constexpr Kind kind = Kind::Data;
  bool checkpoint = false;
  uint64_t copy = 0;
  Hash blob;
  std::string failure;
};

// A gap that belongs to no plan. It falls at the next event.
struct Missed {
  static constexpr Kind kind = Kind::Missed;
  Gap gap;
};

// The completion mark of a snapshot: the last submission is its dispatch, and all its inputs are
// in.
struct Snapshot {
  static constexpr Kind kind = Kind::Snapshot;
  uint64_t number = 0;  // Among the matching dispatches, from 1.
  uint64_t frame = 0;
  uint64_t submission = 0;  // Among the program's, from 1.
  Hash shader;
  uint64_t kept = 1;  // How many snapshots count, from this one back.
};

// How far the GPU has come with work that it does not finish. A later one replaces it.
struct Stall {
  static constexpr Kind kind = Kind::Stall;
  std::string cause;      // Empty if the work did finish after all.
  uint64_t work = 0;      // Among the steps of submissions, queue calls and Presents, from 0.
  uint32_t finished = 0;  // So many of a submission's calls.
  std::string detail;
};

struct End {
  static constexpr Kind kind = Kind::End;
};

// clang-format off
#define FP_EACH_STEP(X)                                                                          \
  X(Meta) X(Resource) X(Heap) X(DescriptorHeap) X(Queue) X(Created) X(Shader) X(Name) X(Destroyed) \
  X(Restart) X(Descriptors) X(Contents) X(Submission) X(QueueCall) X(Present) X(Data) X(Missed)    \
  X(End) X(Tiles) X(Snapshot) X(Stall) X(Exported) X(Structure) X(OpenMarkers)           \
  X(Messages)
// clang-format on

}  // namespace fp::steps

#define FP_DECLARE(Typed)                        \
  template <>                                    \
  fp::Bytes fp::packed(const fp::steps::Typed&); \
  template <>                                    \
  fp::steps::Typed fp::unpacked(fp::ByteView);
FP_EACH_STEP(FP_DECLARE)
#undef FP_DECLARE

namespace fp::steps {

// Throws an Error for a kind that this version does not know.
Kind known_kind(int64_t kind);

// A step that was stored in a file or spool of that format, as `unpacked` takes it.
Bytes upgraded(uint32_t format, Kind kind, Bytes bytes);

// Calls `visitor` with the step that the bytes hold. Throws an Error for bad input.
void visit(int64_t kind, ByteView bytes, auto visitor) {
#define FP_VISIT(Typed) \
  case Kind::Typed: visitor(unpacked<Typed>(bytes)); break;
  switch (known_kind(kind)) { FP_EACH_STEP(FP_VISIT) }
#undef FP_VISIT
}

}  // namespace fp::steps
