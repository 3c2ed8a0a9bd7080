// A capture with rules applied to it, step by step as it is read.
#pragma once

#include "d3d12/edit/edits.h"
#include "d3d12/stored/step_source.h"

namespace fp::edit {

class EditedSteps : public StepSource {
 public:
  // The edits' HLSL must be compiled. Goes through the capture once, so that a rule which cannot
  // be applied, or which changes nothing, is refused here.
  EditedSteps(StepSource& original, const Edits& edits);
  ~EditedSteps() override;

  std::optional<Step> next() override;
  void rewind() override;
  std::optional<Bytes> contents(uint64_t copy) override;
  std::optional<Bytes> checkpoint(uint64_t copy) override { return original_.checkpoint(copy); }
  Bytes shader(Hash hash) override;

  const EditResults& results() const { return results_; }
  // Whether an edited event can write it. Known once its submission is given.
  bool is_edited(uint64_t checkpoint) const;

  // Prints are read back as a checkpoint that the original lacks, in a step of its own.
  bool reads_prints(const Step& step) const;
  // False for any other checkpoint.
  bool take_prints(uint64_t checkpoint, ByteView bytes);

 private:
  struct Run;

  StepSource& original_;
  const Edits& edits_;
  std::unique_ptr<Run> run_;
  EditResults results_;
};

}  // namespace fp::edit
