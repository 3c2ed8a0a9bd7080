// Puts the inputs of chosen dispatches on disk, each before it is submitted. It works under the
// session's lock. A fault ends the snapshots, and the program goes on.
#pragma once

#include "capture/snapshot_shelf.h"
#include "vulkan/record/capture.h"

namespace fp::vk {

class Snapshots {
 public:
  // A dispatch, as the relay comes upon it.
  struct Site {
    const QueueWork& work;
    Describer& objects;
    const Action& dispatch;
    std::span<const ByteView> calls;  // Those of the submission, so far.
  };

  Snapshots(const CaptureSettings& settings, const std::atomic<uint64_t>& presents)
      : settings_(settings), presents_(presents) {}

  bool ended() const { return ended_ || shelf_.is_full(); }

  // Whether the calls have a chosen dispatch.
  bool wants_any(ByteView calls, Objects& objects);
  // Around each dispatch of those, and for each batch.
  void before(const Site& site, Player& player);
  void after(Player& player);
  void submitted(const std::shared_ptr<Batch>& batch);

  // Waits a while for the times of the dispatches.
  void drain();
  // Closes the spool once those are in. False if there is none, or it has been closed.
  bool close();

 private:
  // Two timestamps around a dispatch.
  struct Stopwatch {
    uint64_t snapshot = 0;
    Owned<VkQueryPool> pool;
    uint32_t bits = 0;
  };

  std::optional<Hash> chosen_shader(const Action& dispatch);
  void take(const Site& site, steps::Snapshot mark, bool has_inputs);
  void read_inputs(LiveQueue& queue, Describer& objects, const Plan& plan);

  const CaptureSettings& settings_;
  const std::atomic<uint64_t>& presents_;
  record::SnapshotShelf shelf_{settings_};
  std::optional<Journal> journal_;
  std::vector<Stopwatch> stopwatches_;  // In the batch that is being recorded.
  bool is_timing_ = false;
  uint64_t copies_ = 0;
  bool ended_ = false;
  bool closed_ = false;
};

}  // namespace fp::vk
