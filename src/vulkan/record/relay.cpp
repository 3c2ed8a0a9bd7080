#include "vulkan/record/relay.h"

namespace fp::vk {
namespace {

class RelayHost : public PlayHost {
 public:
  RelayHost(const QueueWork& work, Describer& objects, Snapshots* snapshots,
            std::shared_ptr<BatchTimer> timer, RunningBatches& running)
      : work_(work),
        objects_(objects),
        snapshots_(snapshots),
        timer_(std::move(timer)),
        running_(running) {}

  std::shared_ptr<Batch> last;

 private:
  void copy(Player&, std::span<const Copy>) override {}

  bool before(Player& player, const Action& action) override {
    calls_.push_back(action.call.bytes);
    if (snapshots_ && action.kind == ActionKind::Dispatch)
      snapshots_->before({work_, objects_, action, calls_}, player);
    if (timer_) timer_->before(player.batch().list(), action);
    return true;
  }

  void after(Player& player, const Action& action) override {
    if (timer_) timer_->after(player.batch().list(), action);
    if (snapshots_ && action.kind == ActionKind::Dispatch) snapshots_->after(player);
  }

  void submitted(std::shared_ptr<Batch> batch) override {
    if (snapshots_) snapshots_->submitted(batch);
    if (timer_) running_.add(batch, [timer = timer_] { timer->report(); });
    if (!timer_ && work_.edited) running_.add(batch, nullptr);
    last = std::move(batch);
  }

  const QueueWork& work_;
  Describer& objects_;
  Snapshots* snapshots_;
  std::shared_ptr<BatchTimer> timer_;
  RunningBatches& running_;
  std::vector<ByteView> calls_;
};

}  // namespace

void relay(const QueueWork& work, bool is_met, RelayTasks tasks, RunningBatches& running,
           Submitted& submitted) {
  auto [trail, snapshots, profiler] = tasks;
  Describer objects;
  const std::shared_ptr<TrailWork> followed = trail ? Trail::follow(work, objects) : nullptr;
  const Bytes calls = followed ? followed->submission.calls : objects.describe(work).calls;
  if (snapshots && !snapshots->wants_any(calls, objects)) snapshots = nullptr;
  const auto timer = profiler ? profiler->timer_for(*work.queue, calls, objects) : nullptr;
  if (!trail && !snapshots && !timer && !work.edited) return;
  RelayHost host(work, objects, snapshots, timer, running);
  Player player(work.queue->device->toolkit, *work.queue, objects, host,
                {.stores_all = false,
                 .may_split = is_met,
                 .marks = followed ? followed->marks : nullptr,
                 .kept = work.edited});
  if (trail) trail->add(followed);
  try {
    player.wait_for(real_semaphores(work.waits));
    if (timer) timer->start(player.batch().list());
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
