// Writes what a cut keeps of each submission as one command buffer that is valid on its own.
#pragma once

#include "vulkan/cut/cut_layouts.h"
#include "vulkan/cut/kept_objects.h"

namespace fp::vk::cutting {

struct CutCopy {
  Copy copy;  // It has no id yet.
  ByteSource source;
};

struct KeptCalls {
  Bytes calls;
  std::vector<uint32_t> origins;  // Of each call: its number in the original, or kNoCall.
  std::vector<step::Layouts> layouts;
  std::vector<CutCopy> before;  // The contents that go in before the submission.
  std::vector<CutCopy> inside;  // Those between its calls, and its inputs.
};

// Between its calls stand barriers that wait for everything. Of the program's own, only those
// inside a render pass stay.
class TapeCutter {
 public:
  TapeCutter(const SurveyedSteps& survey, const Choice& choice, const KeptObjects& kept,
             Objects& objects);

  // It must be given every step. The result has no calls unless the cut keeps some of this one.
  KeptCalls see(const Step& step, uint32_t number);

 private:
  void doubt(Object* image);
  void see_call(const Action& action);
  void put(ByteView call, uint32_t origin = kNoCall);
  void put_work(const Action& action);
  void begin_pass(const Action& action);
  void take_reopened_layouts(const RenderPass& pass);
  void prepare(const Action& action);
  void add_fill(const Fill& fill, bool belongs_here);

  const SurveyedSteps& survey_;
  const Choice& choice_;
  const KeptObjects& kept_;
  Objects& objects_;
  CutLayouts layouts_;
  std::multimap<Position, const Fill*> fills_;  // Those that are still to come.
  bool has_worked_ = false;

  // Of the submission at hand.
  uint32_t step_ = 0;
  KeptCalls result_;
  std::vector<ByteView> calls_;
  std::multimap<uint32_t, const Copy*> inputs_;  // By call.
  std::vector<bool> labels_;                     // Whether each open one is kept.
  uint32_t open_pass_ = kNoCall;                 // Its beginning, in the cut.
  bool is_first_work_ = true;
  bool streams_ = false;
};

}  // namespace fp::vk::cutting
