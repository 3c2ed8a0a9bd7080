// Answers for which the file holds no bytes, and which a runtime gives by redoing the work.
#pragma once

#include <set>
#include "inspect/json_rows.h"
#include "model/probing.h"

namespace fp {

// How an answer was redone, and how far it can be trusted.
struct Provenance {
  RanOn on;
  EventSpan events;
  // The live checkpoint at the end of that work, and whether the replay left the same there.
  std::optional<uint64_t> checkpoint;
  std::optional<bool> agrees;
  std::set<std::string> doubts;  // What the work needed, and the capture lacks.
  bool exact = true;             // If not, it agrees only within the CPU's tolerance.
  double error = 0;  // The largest, as a share of the value, where single texels are compared.
  FP_FIELDS(on, events, checkpoint, agrees, doubts, exact, error)

  // For an answer that is made of both.
  void join(const Provenance& other);
};

template <class Value>
struct Redone {
  std::optional<Value> value;
  Provenance provenance;
  std::string why_unknown;
  FP_FIELDS(value, provenance, why_unknown)
};

struct PartlyKnown {
  Bytes bytes;
  std::vector<std::pair<uint64_t, uint64_t>> known;  // Each run's first byte and its size.
  FP_FIELDS(bytes, known)
};

// Wherever a pointer to one is taken, null stands for no runtime.
class Redo {
 public:
  virtual ~Redo() = default;

  // A texture's region is known whole, or not at all.
  virtual Redone<PartlyKnown> bytes(Moment moment, const Region& region) = 0;
  // These three are as in Stretch, over the pass of the draw.
  virtual Redone<FollowedTexel> follow(uint64_t draw, const Region& slice, TexelPlace texel) = 0;
  virtual Redone<Bytes> overlay(Overlay kind, Moment draw, const Region& slice,
                                uint32_t sample) = 0;
  virtual Redone<ShadedVertices> vertices(Moment draw, const std::string& stage) = 0;
  // Only the CPU answers these three.
  virtual Redone<ShaderTrace> trace(const TraceQuery& query) = 0;
  // Within the event, or its pass.
  virtual Redone<Cause> cause(uint64_t event, const CauseQuery& query) = 0;
  virtual Redone<Ruling> judge(const JudgeRequest& request) = 0;
};

// The key "replay" of docs/history.md, or null.
Json provenance_json(const std::optional<Provenance>& provenance);

inline std::string_view source_name(bool known, const std::optional<Provenance>& provenance) {
  return !known                           ? "unknown"
         : !provenance                    ? "live"
         : is_cpu(provenance->on.runtime) ? "cpu"
                                          : "replay";
}

}  // namespace fp
