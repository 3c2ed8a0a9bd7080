// The variants of one of the running program's pipelines.
#pragma once

#include "vulkan/record/live_device.h"
#include "vulkan/rewrite/variants.h"

namespace fp::vk {

// It must live until the GPU is done with them, and end before its device does.
class LiveVariants : private editing::ObjectMaker {
 public:
  LiveVariants(const LiveDevice& device, ObjectPtr original);

  const LiveDevice& device() const { return device_; }
  bool has_outlived_the_original() const { return !original_->alive; }

  // It only describes them, so that the driver is given none that has not been checked.
  editing::Variants described{*this};
  // Makes one of those on the device, unless that was done. Throws an Error if it cannot.
  ObjectPtr make_real(const Object& variant);

 private:
  class RealNeeds;
  const Object& make(Bytes info, std::span<const CodePtr> codes, const std::string& name) override;
  void add_known(const ObjectPtr& object);
  uint64_t handle_of(const Object& object);

  const LiveDevice& device_;
  ObjectPtr original_;
  std::map<ObjectId, ObjectPtr> known_;  // It, its variants, and all that they are made of.
  // The program may destroy a pipeline's modules, layout, render pass and libraries at any time, so
  // these are ours too.
  std::map<ObjectId, std::shared_ptr<void>> real_;
};

}  // namespace fp::vk
