// Brings live objects into a capture as its work reaches them, and gives the steps that describe
// them. It works under the session's lock.
#pragma once

#include "format/spool.h"
#include "vulkan/plan/steps.h"
#include "vulkan/record/queue_work.h"

namespace fp::vk {

// Steps that are ready for a spool, behind the shaders that they name.
class StepList {
 public:
  template <class Typed>
  void add(const Typed& step) {
    size_ += steps_.emplace_back(Typed::kind, packed(step)).second.size();
  }
  void add_code(CodePtr code) { size_ += codes_.emplace_back(std::move(code))->bytes.size(); }
  void write(SpoolChunks& out) const;
  bool empty() const { return steps_.empty(); }
  uint64_t size() const { return size_; }

 private:
  std::vector<CodePtr> codes_;
  std::vector<std::pair<steps::Kind, Bytes>> steps_;
  uint64_t size_ = 0;
};

class Describer : public Objects {
 public:
  // With its calls in the form that interpret() takes, as rules have left them, and no plan. Throws
  // an Error if a tape is not whole, or names what is not known.
  step::Submission describe(const QueueWork& work);
  void describe(LiveQueue& queue);
  Object& describe(const ObjectPtr& object);
  // Describes what those calls name, which `other` has described before.
  void describe_named(ByteView calls, Describer& other);

  // The steps since the last time, which must come before the work that was described.
  StepList take_steps();
  // The same for those that have died, which are also given.
  std::vector<ObjectId> note_deaths();
  void note_name(const Object& object);
  // Work from outside the capture has changed them.
  void note_layouts(const Object& image);

 private:
  struct DescribedSet : Object {
    LiveSet* live = nullptr;
    // By binding: the version, and the round.
    std::map<uint32_t, std::pair<uint64_t, uint64_t>> seen;
    std::vector<std::array<ObjectPtr, 2>> kept;  // What each slot names, which may die meanwhile.
  };
  class TapeTranslator;

  void add_calls(const LiveList& list, uint32_t depth, ByteWriter& out);
  // Null if there is none. It lasts until the next call.
  const ObjectPtr& live_object(VkObjectType type, uint64_t handle);
  Object& describe_set(LiveSet& set);
  Descriptor describe_slot(const LiveSlot& slot, const SetBinding& binding);
  void ask_device_about(Object& object) const;
  void describe_shaders(const Object& pipeline);
  uint64_t described_if_current(VkObjectType type, uint64_t handle, uint64_t next_id);

  void reach(Object& set, const SetBinding& binding) override;
  std::vector<Object*> addressed() override;

  LiveDevice* device_ = nullptr;        // Of the work at hand.
  std::array<ObjectPtr, 8192> recent_;  // Of that device, by their handles.
  StepList steps_;
  std::map<ObjectId, step::Descriptors> changes_;
  std::set<Hash> codes_, shaders_;
  uint64_t round_ = 1;
};

}  // namespace fp::vk
