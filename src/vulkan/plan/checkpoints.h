// Places the checkpoints of one submission: right behind their calls where that can be done and
// afforded, and otherwise one for many calls.
#pragma once

#include "format/capture_settings.h"
#include "model/range_set.h"
#include "vulkan/interpret/layouts.h"
#include "vulkan/plan/plan.h"

namespace fp::vk {

class Checkpoints {
 public:
  struct Write {
    CopyKind kind{};
    bool chosen = true;  // By the filters on markers and shaders.
    bool inferred = false;
    bool order_dependent = false;
    uint32_t pass = 0;
  };

  Checkpoints(const CaptureSettings& settings, const DraftLayouts& layouts, Plan& plan)
      : settings_(settings), layouts_(layouts), plan_(plan) {}

  // Each call, before its barriers apply and its writes are added.
  void start(const Action& action);
  void add(const Access& access, const Write& write);
  // Records that the call reads, which are copied before it or before its render pass.
  void add_input(const Access& access, bool chosen);
  // Once its barriers have applied. `last_pass` is 0 if the render pass has had no draw.
  void finish(const Action& action, uint32_t last_pass);
  void finish_submission(uint32_t last_call) { take_all(shared_, last_call); }

  // How often shared checkpoints have been taken. While it stays, a write that is added again to
  // one changes nothing.
  uint64_t takings() const { return takings_; }
  bool shares_loose_outputs() const { return loose_bytes_ >= kMostLooseBytes; }

  std::vector<Region> unseen;  // Ranges of buffers that were written, and have no checkpoint.

 private:
  static constexpr uint64_t kMostLooseBytes = 64 * kMiB;

  struct Waiting {
    const Object* resource = nullptr;
    Copy copy;
    RangeSet bytes;
  };
  using Group = std::map<std::tuple<ObjectId, uint32_t, CopyKind>, Waiting>;

  bool is_wanted(const Access& access, const Region& region, const Write& write);
  bool must_share(const Access& access, const Region& region, const Write& write);
  void take(Waiting& waiting, uint32_t after_call);
  void take_all(Group& group, uint32_t after_call);
  void take_shared(const Object& resource);

  const CaptureSettings& settings_;
  const DraftLayouts& layouts_;
  Plan& plan_;
  const Action* action_ = nullptr;
  Group of_call_, of_pass_, shared_;
  std::map<std::pair<ObjectId, uint32_t>, uint64_t> transferred_;  // Since the last other work.
  uint64_t loose_bytes_ = 0;
  uint64_t output_bytes_ = 0;
  uint64_t takings_ = 0;
};

}  // namespace fp::vk
