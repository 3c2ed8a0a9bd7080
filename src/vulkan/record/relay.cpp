#include "vulkan/record/relay.h"

namespace fp::vk {
namespace {

class RelayHost : public PlayHost {
 public:
  RelayHost(const QueueWork& work, Describer& objects, Snapshots* snapshots)
      : work_(work), objects_(objects), snapshots_(snapshots) {}

  std::shared_ptr<Batch> last;

 private:
  void copy(Player&, std::span<const Copy>) override {}

  bool before(Player& player, const Action& action) override {
    calls_.push_back(action.call.bytes);
    if (snapshots_ && action.kind == ActionKind::Dispatch)
      snapshots_->before({work_, objects_, action, calls_}, player);
    return true;
  }

  void after(Player& player, const Action& action) override {
    if (snapshots_ && action.kind == ActionKind::Dispatch) snapshots_->after(player);
  }

  void submitted(std::shared_ptr<Batch> batch) override {
    if (snapshots_) snapshots_->submitted(batch);
    last = std::move(batch);
  }

  const QueueWork& work_;
  Describer& objects_;
  Snapshots* snapshots_;
  std::vector<ByteView> calls_;
};

}  // namespace

void relay(const QueueWork& work, bool is_met, Trail* trail, Snapshots* snapshots,
           Submitted& submitted) {
  Describer objects;
  const std::shared_ptr<TrailWork> followed = trail ? Trail::follow(work, objects) : nullptr;
  const Bytes calls = followed ? followed->submission.calls : objects.describe(work).calls;
  if (snapshots && !snapshots->wants_any(calls, objects)) snapshots = nullptr;
  if (!trail && !snapshots) return;
  RelayHost host(work, objects, snapshots);
  Player player(
      work.queue->device->toolkit, *work.queue, objects, host,
      {.stores_all = false, .may_split = is_met, .marks = followed ? followed->marks : nullptr});
  if (trail) trail->add(followed);
  try {
    player.wait_for(real_semaphores(work.waits));
    player.play(calls, {});
    player.finish(real_semaphores(work.signals));
    submitted = Submitted::All;
  } catch (const std::exception&) {
    if (player.has_submitted()) submitted = Submitted::Part;
    if (trail) trail->ends_with(*followed, std::move(host.last));
    throw;
  }
  if (trail) trail->ends_with(*followed, std::move(host.last));
}

}  // namespace fp::vk
