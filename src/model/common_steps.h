// The steps of a capture that are the same for every API, and the numbers of all steps.
#pragma once

#include "format/packing.h"
#include "model/copies.h"
#include "model/runtime.h"

namespace fp::steps {

// These numbers are stored. Each API has its own form of those that have no struct here.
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
  Timed = 26,
  Layouts = 27,
};

// Throws an Error for a kind that this version does not know.
Kind known_kind(int64_t kind);

// The tables have all that the other steps say.
bool is_for_replay(Kind kind);

// A key of `meta`: how many lanes the waves of the live run had, if that was fixed.
constexpr const char* kWaveSize = "wave_size";

struct Meta {
  static constexpr Kind kind = Kind::Meta;
  std::string key;
  std::string value;
};

// Its bytecode is the blob of that hash.
struct Shader {
  static constexpr Kind kind = Kind::Shader;
  Hash hash;
  std::string stage;
  bool order_dependent = false;
};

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

// How long the GPU took over the dispatch of an earlier snapshot.
struct Timed {
  static constexpr Kind kind = Kind::Timed;
  uint64_t snapshot = 0;
  uint64_t nanoseconds = 0;
};

// clang-format off
#define FP_EACH_COMMON_STEP(X) \
  X(Meta) X(Shader) X(Name) X(Destroyed) X(Restart) X(Data) X(Missed) X(Snapshot) X(Stall) X(End) X(Timed)
// clang-format on

}  // namespace fp::steps

#define FP_DECLARE_STORED_FORM(Typed)            \
  template <>                                    \
  fp::Bytes fp::packed(const fp::steps::Typed&); \
  template <>                                    \
  fp::steps::Typed fp::unpacked(fp::ByteView);
FP_EACH_COMMON_STEP(FP_DECLARE_STORED_FORM)

namespace fp {

// What a run ran on, as the steps that fill `meta`.
std::vector<steps::Meta> facts_of_run(const RanOn& on);

}  // namespace fp
