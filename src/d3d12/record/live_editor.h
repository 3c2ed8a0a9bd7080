// Applies rules to the running program. A list that they change gets an edited copy of its tape as
// it is submitted, and is recorded again from that. So it does not matter when the program made the
// list or its pipelines, and a capture holds what really ran.
#pragma once

#include "d3d12/record/live_prints.h"
#include "d3d12/record/live_variants.h"
#include "d3d12/record/live_work.h"

namespace fp::record {

// It works under the session's lock.
class LiveEditor {
 public:
  LiveEditor(const std::filesystem::path& file, live::MessageWriter& messages);

  struct Occasion {
    uint64_t frame = 0;
    // Threads race for the words of prints, so a replay would differ.
    bool is_captured = false;
  };
  // If it throws, the lists are as they were.
  void edit(const ObjectPtr& queue, std::vector<SubmittedList>& lists, Occasion occasion);
  // An encoded marker or tile mapping.
  void queue_call(ObjectId queue, ByteView call);
  // Frees what it has made, on any device, once the GPU is done with that.
  void forget_objects() { made_.reset(); }

 private:
  class SubmissionEditor;
  struct Made {
    Made(std::shared_ptr<live::RuleSet> rules, live::LiveRules& source,
         live::MessageWriter& messages)
        : variants(std::move(rules), source), prints(messages) {}
    LiveVariants variants;
    LivePrints prints;
  };

  live::MessageWriter& messages_;
  live::LiveRules rules_;
  LiveWork work_;
  std::optional<Made> made_;                       // For the rules that are in force.
  std::map<ObjectId, live::OpenMarkers> markers_;  // By queue.
};

}  // namespace fp::record
