#include "vulkan/replay/device_target.h"

#include "base/error.h"
#include "model/overloaded.h"
#include "model/range_set.h"
#include "vulkan/interpret/layouts.h"
#include "vulkan/plan/stall.h"
#include "vulkan/player/player.h"
#include "vulkan/player/timestamps.h"
#include "vulkan/player/transitions.h"

namespace fp::vk {
namespace {

constexpr uint64_t kReplayBudget = 512 * kMiB;

// A replay lacks the resets that the CPU made, and those from before the capture.
std::vector<Queries> queries_to_reset(ByteView calls, Objects& objects) {
  std::vector<Queries> all;
  std::map<ObjectId, RangeSet> seen;
  interpret(calls, objects, [&](const Action& action) {
    const Queries& named = action.queries;
    const bool begins = action.kind == ActionKind::BeginQuery || named.is_timestamp;
    if (!named.pool || (!begins && !named.resets)) return;
    const Range range{named.first, uint64_t{named.first} + named.count};
    if (begins && !seen[named.pool->id].holds(range)) all.push_back(named);
    seen[named.pool->id].add(range);
  });
  return all;
}

class StepRunner : public PlayHost {
 public:
  StepRunner(ReplayDevice& device, ReplayedObjects& real, StepSource& source,
             ReplayObserver& observer, const ReplayOptions& options, bool& has_stalled)
      : device_(device),
        gpu_(device.gpu()),
        real_(real),
        source_(source),
        observer_(observer),
        options_(options),
        has_stalled_(has_stalled),
        objects_(source) {}

  void run(const Step& step) {
    step_ = &step;
    const std::vector<VkImageLayout> before =
        step.as<step::Layouts>() ? objects_.resource(step.as<step::Layouts>()->image).layouts
                                 : std::vector<VkImageLayout>();
    if (step.as<steps::Destroyed>() || step.as<steps::Restart>()) change_layouts();
    objects_.follow(step.body);
    std::visit(Overloaded{[&](const step::Created& created) { make(*objects_.find(created.id)); },
                          [&](const step::Layouts& layouts) {
                            note_layouts(objects_.resource(layouts.image), before);
                          },
                          [&](const step::Descriptors& changes) {
                            const Object* const set = objects_.find(changes.set);
                            if (set && set->type == VK_OBJECT_TYPE_DESCRIPTOR_SET)
                              real_.write(*set, changes);
                          },
                          [&](const step::Contents& contents) { play({}, contents.plan); },
                          [&](const step::Present& present) { play({}, present.plan); },
                          [&](const step::Submission& submission) { submit(submission); },
                          [&](const steps::Destroyed& destroyed) { real_.destroy(destroyed.id); },
                          [&](const steps::Restart&) { real_.clear(); },
                          [](const step::QueueCall&) {}, [](const steps::Name&) {}},
               step.body);
  }

 private:
  void make(Object& object) {
    real_.make(object);
    has_queries_ |= object.type == VK_OBJECT_TYPE_QUERY_POOL;
  }

  void note_layouts(const Object& image, std::span<const VkImageLayout> before) {
    if (!changed_images_.insert(image.id).second) change_layouts();
    for (uint32_t index = 0; index < before.size(); ++index)
      changed_layouts_.add(image, index, before[index], image.layouts[index]);
    changed_images_.insert(image.id);
  }

  void change_layouts() {
    if (std::exchange(changed_images_, {}).empty()) return;
    Player player(device_.toolkit(), device_.queue, objects_, *this, {});
    std::exchange(changed_layouts_, {}).record(gpu_, player.batch().list());
    player.finish();
  }

  void submit(const step::Submission& submission) {
    timed_places_ = observer_.timed_places(*step_, objects_);
    if (timed_places_.empty()) return play(submission.calls, submission.plan);
    const std::vector<CopyPlace> places = std::exchange(timed_places_, {});
    change_layouts();
    Plan contents;
    for (const Copy& copy : submission.plan.copies) {
      const Object& resource = objects_.resource(copy.region.resource);
      shape_of(resource, copy.region);
      if ((copy.kind == CopyKind::Initial || copy.kind == CopyKind::CpuWrite) &&
          (resource.is_buffer() || !has_no_contents(resource.layouts[copy.region.subresource])))
        contents.copies.push_back(copy);
    }
    play({}, contents);
    Plan rest{.skipped = submission.plan.skipped};
    std::ranges::copy_if(submission.plan.copies, std::back_inserter(rest.copies),
                         [](const Copy& copy) { return copy.kind == CopyKind::Query; });
    if (device_.timestamp_bits > 0) timed_places_ = places;
    play(submission.calls, rest);
    report_times();
  }

  void play(ByteView calls, const Plan& plan) {
    change_layouts();
    calls_ = calls;
    played_calls_ = finished_calls_ = 0;
    marks_ = options_.breadcrumbs && !calls.empty() ? breadcrumbs_.take() : nullptr;
    Player player(device_.toolkit(), device_.queue, objects_, *this,
                  {.stores_all = options_.checkpoints, .budget = kReplayBudget, .marks = marks_});
    if (has_queries_) {
      for (const Queries& each : queries_to_reset(calls, objects_))
        gpu_.functions.CmdResetQueryPool(player.batch().list(), each.pool->real<VkQueryPool>(),
                                         each.first, each.count);
    }
    if (!calls.empty()) full_barrier(gpu_, player.batch().list());
    player.play(calls, plan);
    player.finish();
    calls_ = {};
  }

  void copy(Player& player, std::span<const Copy> copies) override {
    const auto are_alike = [](const Copy& one, const Copy& other) {
      return is_checkpoint(one.kind) == is_checkpoint(other.kind);
    };
    for (const auto run : copies | std::views::chunk_by(are_alike)) {
      const std::span<const Copy> some(run);
      if (!is_checkpoint(some[0].kind)) {
        put_back(player, some, [&](const Copy& each) { return contents_of(each); });
      } else if (options_.checkpoints) {
        player.read(some);
        put_back(player, some, [&](const Copy& each) { return observer_.replacement(each); });
      }
    }
  }

  // A render pass that does as the program said changes its attachments' layouts only as it begins.
  std::optional<Bytes> contents_of(const Copy& copy) {
    return copy.kind == CopyKind::Undefined && !options_.checkpoints ? std::nullopt
                                                                     : source_.contents(copy.id);
  }

  void put_back(Player& player, std::span<const Copy> copies, auto bytes_for) {
    while (!copies.empty()) {
      std::deque<Bytes> held;
      std::vector<Batch::Write> writes;
      std::vector<const Copy*> written;
      for (uint64_t size = 0; !copies.empty() && size < kLargestPiece; copies = copies.subspan(1)) {
        std::optional<Bytes> bytes = bytes_for(copies[0]);
        if (!bytes) continue;
        size += bytes->size();
        writes.push_back({copies[0].region, held.emplace_back(std::move(*bytes))});
        written.push_back(copies.data());
      }
      player.write(writes);
      for (const auto [write, copy] : std::views::zip(writes, written)) {
        if (!write.failure.empty()) observer_.unwritten(*copy, write.failure);
      }
    }
  }

  bool before(Player& player, const Action& action) override {
    played_calls_ = action.number;
    take_time(player, {action.number}, action);
    return true;
  }

  void after(Player& player, const Action& action) override {
    played_calls_ = action.number + 1;
    if (is_gpu_work(action.kind)) last_played_ = {action.number, action.call.id};
    take_time(player, {.call = action.number, .after = true}, action);
  }

  // With several views a timestamp takes a query for each, of which the first has the time.
  void take_time(Player& player, CopyPlace place, const Action& action) {
    constexpr uint32_t kQueriesOfAPlace = 32;
    if (timestamps_.size() >= timed_places_.size() || timed_places_[timestamps_.size()] != place)
      return;
    if (timestamps_.empty()) {
      const uint32_t count = timed_places_.size() * (has_views() ? kQueriesOfAPlace : 1);
      timestamp_pool_ = timestamp_pool(gpu_, count);
      gpu_.functions.CmdResetQueryPool(player.batch().list(), timestamp_pool_.get(), 0, count);
      next_query_ = 0;
    }
    write_timestamp(gpu_, player.batch().list(), timestamp_pool_.get(),
                    timestamps_.emplace_back(next_query_));
    const bool is_inside = action.pass() && !(place.after && action.ends_pass) &&
                           (place.after || action.pass()->begun_by != action.number);
    next_query_ += is_inside ? std::max(std::popcount(action.pass()->now().view_mask), 1) : 1;
  }

  bool has_views() {
    bool any = false;
    interpret(calls_, objects_, [&](const Action& action) {
      any |= action.pass() && action.pass()->now().view_mask;
    });
    return any;
  }

  void report_times() {
    std::vector<int64_t> times;
    if (!timestamps_.empty()) {
      const std::vector<int64_t> all =
          read_timestamps(gpu_, timestamp_pool_.get(), next_query_, device_.timestamp_bits);
      for (const uint32_t query : timestamps_) {
        if (query < all.size()) times.push_back(all[query]);
      }
    }
    observer_.timed(times);
    timestamps_.clear();
    timed_places_.clear();
  }

  void submitted(std::shared_ptr<Batch> batch) override {
    const auto marked = [&] { return marks_ ? marks_->finished_calls() : 0; };
    VkResult result = VK_TIMEOUT;
    for (std::optional<uint32_t> mark;
         result == VK_TIMEOUT && std::exchange(mark, marked()) != marked();)
      result = batch->wait(options_.watchdog);
    if (result != VK_SUCCESS) {
      has_stalled_ = true;
      report_stall(result == VK_TIMEOUT ? no_progress_for(options_.watchdog) : cause_of_loss(gpu_),
                   marked());
    }
    finished_calls_ = played_calls_;
    if (last_played_) last_finished_ = named(*std::exchange(last_played_, {}));
    for (const Batch::Read& read : batch->reads) {
      if (!read.failure.empty()) observer_.unread(read.copy, read.failure);
      if (read.failure.empty())
        Batch::show(read, [&](ByteView bytes) { observer_.found(read.copy, bytes); });
    }
  }

  NamedEvent named(AroundStall::Call call) const {
    return {step_->event_of(call.number), api::call_name(call.id)};
  }

  [[noreturn]] void report_stall(StallCause found, uint32_t marked) const {
    const AroundStall around(calls_, std::max(finished_calls_, marked));
    if (!marks_ && !calls_.empty()) {
      found.detail +=
          text("{}Some of the events that follow may have finished too; --breadcrumbs tells.",
               found.detail.empty() ? "" : "\n  ");
    }
    runtime_failed(
        "{}", stall_report(found.cause,
                           around.last_finished ? named(*around.last_finished) : last_finished_,
                           around.first_unfinished ? named(*around.first_unfinished) : NamedEvent{},
                           found.detail));
  }

  ReplayDevice& device_;
  const Gpu& gpu_;
  ReplayedObjects& real_;
  StepSource& source_;
  ReplayObserver& observer_;
  const ReplayOptions& options_;
  bool& has_stalled_;
  StoredObjects objects_;
  BreadcrumbPool breadcrumbs_{gpu_};
  Transitions changed_layouts_;
  std::set<ObjectId> changed_images_;
  bool has_queries_ = false;
  NamedEvent last_finished_;

  // Of the step at hand.
  const Step* step_ = nullptr;
  ByteView calls_;
  std::shared_ptr<Breadcrumbs> marks_;
  std::optional<AroundStall::Call> last_played_;
  uint32_t played_calls_ = 0;
  uint32_t finished_calls_ = 0;
  std::vector<CopyPlace> timed_places_;
  std::vector<uint32_t> timestamps_;  // The query of each that has been taken.
  Owned<VkQueryPool> timestamp_pool_;
  uint32_t next_query_ = 0;
};

}  // namespace

DeviceTarget::DeviceTarget(const std::shared_ptr<ReplayDevice>& device, const FrameFile& file)
    : made_(new Made{device, {*device, file}}) {}

DeviceTarget::~DeviceTarget() {
  // After a hang nothing is destroyed, since the driver might wait for the GPU.
  if (has_stalled_) static_cast<void>(made_.release());
}

void DeviceTarget::replay(StepSource& source, ReplayObserver& observer,
                          const ReplayOptions& options) {
  made_->objects.clear();
  source.rewind();
  StepRunner runner(*made_->device, made_->objects, source, observer, options, has_stalled_);
  while (const std::optional<Step> step = observer.wants_more() ? source.next() : std::nullopt) {
    observer.reached(*step);
    runner.run(*step);
  }
}

}  // namespace fp::vk
