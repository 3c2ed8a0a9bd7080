// Applies rules to the running program. A batch that they change gets an edited copy of its calls
// as it is submitted, and is recorded again from that. So it does not matter when the program made
// its command buffers or pipelines, and a capture holds what really ran.
#pragma once

#include "live/live_rules.h"
#include "vulkan/record/live_variants.h"
#include "vulkan/record/queue_work.h"

namespace fp::vk {

// It works under the session's lock.
class LiveEditor {
 public:
  LiveEditor(const std::filesystem::path& file, live::MessageWriter& messages);

  // Null if no rule changes it. Throws an Error if its calls are not all known.
  std::shared_ptr<const EditedWork> edited(const QueueWork& work);
  // An encoded label.
  void queue_call(const LiveQueue& queue, ByteView call);
  void forget_device(const LiveDevice& device);

 private:
  class BatchEditor;

  live::LiveRules rules_;
  std::shared_ptr<live::RuleSet> in_force_;
  std::map<ObjectId, std::shared_ptr<LiveVariants>> variants_;  // For those rules, by pipeline.
  std::map<ObjectId, live::OpenMarkers> markers_;               // By queue.
};

}  // namespace fp::vk
