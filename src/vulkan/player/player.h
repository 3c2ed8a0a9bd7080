// Puts a submission's calls on command buffers of ours, with copies between them. Secondary command
// buffers become part of those. The images' layouts follow the calls.
#pragma once

#include "vulkan/interpret/interpreter.h"
#include "vulkan/player/batch.h"
#include "vulkan/player/breadcrumbs.h"

namespace fp::vk {

class Player;

// Says what is done with a plan's copies, and may add work of its own.
class PlayHost {
 public:
  virtual ~PlayHost() = default;

  // Those that have one place.
  virtual void copy(Player& player, std::span<const Copy> copies) = 0;
  // It has just gone to the queue.
  virtual void submitted(std::shared_ptr<Batch> batch) = 0;
  // False leaves the call out, which must then change no state.
  virtual bool before(Player& /*player*/, const Action& /*action*/) { return true; }
  virtual void after(Player& /*player*/, const Action& /*action*/) {}
};

struct PlayOptions {
  // Render passes load and store all, and have barriers around them. Copies need that.
  bool stores_all = true;
  // A batch is split once it has staged half of this.
  uint64_t budget = UINT64_MAX;
  bool may_split = true;
  std::shared_ptr<Breadcrumbs> marks;
  std::shared_ptr<const void> kept;  // By each batch.
};

// Each method throws an Error if the device fails.
class Player {
 public:
  Player(Toolkit& toolkit, GpuQueue& queue, Objects& objects, PlayHost& host, PlayOptions options);

  // For the first batch.
  void wait_for(std::span<const SemaphoreUse> semaphores) {
    waits_.assign(semaphores.begin(), semaphores.end());
  }
  // With no calls, it makes the copies alone.
  void play(ByteView calls, const Plan& plan);
  void finish(std::span<const SemaphoreUse> signals = {});

  // For the host.
  Batch& batch();
  Objects& objects() const { return objects_; }
  // A read that does not fit into the budget fails.
  void read(std::span<const Copy> copies);
  void write(std::span<Batch::Write> writes);
  // Not inside a render pass or a query, nor behind a wait for the CPU.
  bool can_split() const { return options_.may_split && !is_enclosed_; }
  bool may_split() const { return options_.may_split; }
  // Submits what there is, and goes on with the same state in a new batch.
  void split();
  // Whether the queue has had any of it.
  bool has_submitted() const { return has_submitted_; }

 private:
  class RealHandles : public api::Translator {
   public:
    RealHandles(Objects& objects, const Gpu& gpu) : objects_(objects), gpu_(gpu) {}
    uint64_t handle(VkObjectType type, uint64_t stored) override;
    VkImageLayout layout(VkImageLayout stored) override { return gpu_.real_layout(stored); }

   private:
    Objects& objects_;
    const Gpu& gpu_;
  };

  void copy_at(CopyPlace place, std::span<const Copy>& copies);
  void discard_attachments(const Action& action);
  void issue(const Action& action);
  void issue_again(ByteView call);
  void begin_pass(const Action& action, const api::Call& call);
  void note_state(const Action& action);
  void submit(std::span<const SemaphoreUse> signals);
  // How many of them fit, once room has been made for at least one if that can be done.
  size_t make_room(std::span<const uint64_t> sizes);

  Toolkit& toolkit_;
  GpuQueue& queue_;
  Objects& objects_;
  PlayHost& host_;
  PlayOptions options_;
  RealHandles real_;
  std::shared_ptr<Batch> batch_;
  std::vector<SemaphoreUse> waits_;
  std::vector<ByteView> state_calls_;  // Of the command buffer that is being played.
  std::optional<ByteView> predicate_;
  bool is_enclosed_ = false;
  bool has_submitted_ = false;
};

}  // namespace fp::vk
