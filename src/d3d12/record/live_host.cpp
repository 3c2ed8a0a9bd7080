#include "d3d12/record/live_host.h"

#include "d3d12/timeline/planner.h"

namespace fp::record {
namespace {

class LookUp : public api::Translator {
 public:
  explicit LookUp(LiveObjects& live) : live_(live) {}

  void* object(ObjectId id) override {
    live_.find(id);
    return api::pointer_for<void>(id);
  }
  uint64_t address(uint64_t address) override {
    live_.locate(address);
    return address;
  }
  uint64_t gpu_handle(uint64_t handle) override {
    live_.live_handle(handle);
    return handle;
  }

 private:
  LiveObjects& live_;
};

}  // namespace

std::vector<PlayedList> played_lists(const std::vector<SubmittedList>& lists) {
  std::vector<PlayedList> played;
  played.reserve(lists.size());
  for (const SubmittedList& list : lists) {
    played.push_back({list.tape->calls.view(), list.tape->incomplete ? list.real : nullptr});
  }
  return played;
}

std::vector<api::Call> decode_and_look_up(ByteView tape, api::Arena& arena, LiveObjects& live) {
  LookUp look_up(live);
  return decode_tape(tape, arena, look_up);
}

LiveHost::~LiveHost() {
  if (trail_) trail_->ends_at(*marks_, fence_, value_);
}

void LiveHost::leave_trail(Trail& trail, const std::vector<SubmittedList>& lists,
                           PlaceInCapture place) {
  marks_ = std::make_shared<Breadcrumbs>(work_.gpu(), type());
  trail.add({.queue = queue_, .place = std::move(place), .lists = lists, .marks = marks_});
  trail_ = &trail;
}

void LiveHost::play(std::span<const PlayedList> lists, const Plan& plan) {
  work_.player().play(type(), lists, plan, *this);
}

void* LiveHost::object(ObjectId id) {
  const Object* found = live_.find(id);
  return found ? found->real : nullptr;
}

void LiveHost::read_failed(const Copy& copy, const std::string& why) {
  journal_.write_failure(copy, why);
}

void LiveHost::after(ID3D12GraphicsCommandList* list, uint32_t number, const api::Call& call) {
  if (marks_) marks_->mark(list, number, call);
}

void LiveHost::make_room(uint64_t bytes) {
  if (fence_ && at_cut) at_cut();
  if (bytes == 0) return;
  StagingPool& pool = work_.player().readback();
  journal_.wait_until([&] { return pool.in_use() + bytes <= work_.budget(); });
}

void LiveHost::submit(Batch batch) {
  batch.kept.push_back(live_.holds());
  batch.kept.push_back(marks_);
  InFlight work = work_.submit(queue_, std::move(batch));
  if (submitted) *submitted = true;
  fence_ = work.fence;
  value_ = work.value;
  journal_.collect(std::move(work));
}

D3D12_COMMAND_LIST_TYPE LiveHost::type() const {
  return queue_ ? queue_->as<Queue>()->desc.Type : D3D12_COMMAND_LIST_TYPE_DIRECT;
}

}  // namespace fp::record
