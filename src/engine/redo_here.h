// Redoes work in this process, which is a worker, and holds each result to the live run.
#pragma once

#include "engine/stretches.h"

namespace fp {

class RedoHere : public Redo {
 public:
  RedoHere(std::unique_ptr<FrameFile> file, std::unique_ptr<Prober> prober, RanOn on,
           Progress progress)
      : file_(std::move(file)),
        stretches_(*file_, std::move(prober)),
        on_(std::move(on)),
        progress_(std::move(progress)) {}

  Redone<PartlyKnown> bytes(Moment moment, const Region& region) override;
  Redone<FollowedTexel> follow(uint64_t draw, const Region& slice, TexelPlace texel) override;
  Redone<Bytes> overlay(Overlay kind, Moment draw, const Region& slice, uint32_t sample) override;
  Redone<ShadedVertices> vertices(Moment draw, const std::string& stage) override;
  Redone<ShaderTrace> trace(const TraceQuery& query) override;
  Redone<Cause> cause(uint64_t event, const CauseQuery& query) override;
  Redone<Ruling> judge(const JudgeRequest& request) override;

 private:
  // `ask` fills in the value and the provenance.
  template <class Value>
  Redone<Value> answer(const std::function<void(Redone<Value>&)>& ask);
  Provenance unchecked(EventSpan events, const ReadyStretch& ready) const;
  const Provenance& checked(EventSpan events, ReadyStretch& ready, const Region& region);
  bool is_near_enough(const TracedPart& part, ByteView live, ByteView redone) const;
  Redone<ShaderTrace> trace_once(const TraceQuery& query);
  void add_redone(Moment moment, const Region& whole, std::span<const TracedPart> parts,
                  Redone<PartlyKnown>& into);

  std::unique_ptr<FrameFile> file_;
  Stretches stretches_;
  RanOn on_;
  Progress progress_;
};

}  // namespace fp
