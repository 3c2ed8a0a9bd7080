// Asks a back end to redo a stretch of a frame, and what happened in it.
#pragma once

#include "base/error.h"
#include "model/fragments.h"
#include "model/judging.h"
#include "model/moment.h"
#include "model/range_map.h"
#include "model/region.h"
#include "model/runtime.h"
#include "model/stepping.h"

namespace fp {

// Bytes of a buffer as an event found them in the live run. Empty unless all are known.
using LiveBytes = std::function<std::optional<Bytes>(uint64_t event, const Region& region)>;

struct StretchInput {
  Region region;
  bool idle = false;  // It is bound, but in a state in which no shader may use it.
  bool written = false;
};

struct StretchNeeds {
  std::vector<StretchInput> inputs;  // As its first event finds them.
  std::vector<EventSpan> builds;     // Of acceleration structures, which must be redone before it.
  std::vector<std::string> left_out;
};

// Bytes for an input, or for a part of one.
struct Supply {
  Region region;
  bool is_tile = false;
  // Name the bytes, so that those which are on the GPU already are not sent again.
  Hash name;
  uint64_t from = 0;
  // Those that lie in a range of its own bytes. None stand for zeroes.
  std::function<Bytes(Range)> bytes;

  Bytes all_bytes() const { return bytes({0, UINT64_MAX}); }
};

// An overlay has a byte for each texel: how many fragments fell on it, up to 255, or else a mark.
enum class Overlay : uint8_t { Highlight, Wireframe, Depth, Stencil, Overdraw };
enum OverlayMark : uint8_t { kUntouched, kPasses, kFails };

enum class NumberType : uint8_t { Float, Int, Uint };

struct VertexColumn {
  std::string name;
  NumberType type{};
  uint32_t components = 0;
  uint32_t offset = 0;
  bool is_position = false;
  bool known = true;
  FP_FIELDS(name, type, components, offset, is_position, known)
};

// Vertices as a stage hands them on, in words of 32 bits.
struct ShadedVertices {
  std::string stage;
  std::vector<VertexColumn> columns;
  uint32_t stride = 0;
  Bytes rows;
  // Of each primitive. 0 if there is a row for each vertex that the draw reads.
  uint32_t corners = 0;
  bool has_indices = false;  // If not, each primitive has rows of its own, in turn.
  std::vector<uint32_t> indices;
  bool truncated = false;
  FP_FIELDS(stage, columns, stride, rows, corners, has_indices, indices, truncated)
};

// Events of one submission, which can be run again and again. A question throws an Error for an
// incomplete result where its answer cannot be known.
class Stretch {
 public:
  virtual ~Stretch() = default;

  virtual const StretchNeeds& needs() const = 0;
  // Once, before any question. `builds` have had theirs.
  virtual void supply(std::vector<Supply> supplies,
                      std::vector<std::shared_ptr<Stretch>> builds) = 0;

  virtual Bytes read(Moment moment, const Region& region) = 0;
  // These two take one slice of a target.
  virtual FollowedTexel follow(const Region& target, TexelPlace texel,
                               const Progress& progress) = 0;
  // Of the draw at `moment`. Overdraw counts all draws up to there.
  virtual Bytes overlay(Overlay kind, Moment moment, const Region& target, uint32_t sample) = 0;
  // `stage` is empty for the last before the rasteriser.
  virtual ShadedVertices vertices(Moment draw, const std::string& stage) = 0;

  // Only the CPU can answer these three.
  virtual ShaderTrace trace(const TraceQuery&) { needs_the_cpu(); }
  virtual Cause cause(const CauseQuery&) { needs_the_cpu(); }
  virtual Ruling judge(const JudgeQuery&, const Progress&) { needs_the_cpu(); }

 private:
  [[noreturn]] static void needs_the_cpu() {
    bad_input("only --runtime {} can follow a shader's steps", kCpuRuntime);
  }
};

// A capture on a device, whose objects and bytes stay there from one stretch to the next.
class Prober {
 public:
  virtual ~Prober() = default;
  // It must not outlive this.
  virtual std::shared_ptr<Stretch> open(EventSpan events, const LiveBytes& live) = 0;
};

}  // namespace fp
