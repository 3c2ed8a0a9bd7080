#include "d3d12/player/player.h"

#include <utility>

#include "base/error.h"
#include "d3d12/player/barriers.h"
#include "d3d12/player/call_translator.h"
#include "d3d12/player/copy_point.h"
#include "d3d12/player/predication.h"
#include "d3d12/timeline/state_calls.h"

namespace fp {
namespace {

using api::CallId;

// One submission on its way to the host.
class Performance : public Playing {
 public:
  Performance(const Gpu& gpu, TransferTools& tools, CallTranslator& translator,
              D3D12_COMMAND_LIST_TYPE type, std::span<const PlayedList> lists, const Plan& plan,
              PlayerHost& host)
      : gpu_(gpu),
        tools_(tools),
        translator_(translator),
        type_(type),
        lists_(lists),
        plan_(plan),
        host_(host),
        predication_(gpu),
        after_call_(lists.empty()) {}

  void play_to_the_last_cut() override { play(true); }
  void play_to_the_end() override { play(false); }

 private:
  void play(bool stops_at_last_cut) {
    if (cut_ == 0) start_batch();
    while (after_call_ || issue_next()) {
      if (!batch_.transfers) go_on_behind(plan_.cuts[cut_ - 1]);
      make_planned_copies();
      after_call_ = cut_ < plan_.cuts.size() && plan_.cuts[cut_].after == number_;
      if (!after_call_) {
        ++number_;
        continue;
      }
      submit_batch();
      if (++cut_ == plan_.cuts.size() && stops_at_last_cut) return;
    }
    submit_batch();
  }

  // False at the end of the last list.
  bool issue_next() {
    for (; in_.done(); lists_ = lists_.subspan(1)) {
      close_list();
      if (lists_.empty()) return false;
      in_ = ByteReader(lists_[0].calls);
      as_is_ = lists_[0].as_is != nullptr;
      if (as_is_) batch_.lists.push_back(lists_[0].as_is);
    }
    arena_.release();
    const api::Call call = api::decode(in_, arena_, untranslated_);
    copy_now(host_.sees(call, as_is_));
    if (!as_is_) {
      state_calls_.see(call);
      issue(call.bytes);
    }
    if (in_.done()) {
      state_calls_.clear();
      close_list();
      predication_.forget();
    }
    return true;
  }

  void issue(ByteView encoded) {
    const api::Call* call = translator_.translate(encoded, host_);
    if (!call || !host_.runs(number_, *call)) return;
    call = host_.adapt(list(), number_, *call);
    if (!call) return;
    host_.before(list(), number_, *call);
    if (const auto* reset = call->as<api::list::Reset>()) {
      if (reset->pInitialState) list()->SetPipelineState(reset->pInitialState);
    } else if (const auto* set = call->as<api::list::SetPredication>()) {
      const bool copied = copy_ < plan_.copies.size() && plan_.copies[copy_].after == number_ &&
                          plan_.copies[copy_].kind == CopyKind::Predicate;
      predication_.set(list(), *set, copied ? &plan_.copies[copy_] : nullptr);
    } else if (call->id != CallId::ListClose && call->id != CallId::ListExecuteBundle) {
      if (call->id == CallId::ListClearState) predication_.forget();
      if (!api::dispatch(list(), *call)) {
        runtime_failed("this runtime lacks {}, which the frame calls", api::call_name(call->id));
      }
    }
    host_.after(list(), number_, *call);
  }

  void make_planned_copies() {
    const size_t first = copy_;
    while (copy_ < batch_end() && plan_.copies[copy_].after == number_) ++copy_;
    copy_now(std::span(plan_.copies).subspan(first, copy_ - first));
  }

  void copy_now(std::span<const Copy> copies) {
    if (copies.empty() || copies.back().kind == CopyKind::Predicate) return;
    predication_.suspend(list());
    make_copies(gpu_, list(), copies, host_, batch_);
    predication_.resume(list());
  }

  void go_on_behind(const Cut& cut) {
    start_batch();
    Barriers barriers;
    for (const RestoredState& each : cut.restored) {
      if (auto* resource = static_cast<ID3D12Resource*>(host_.object(each.resource))) {
        barriers.add(resource, each.subresource, D3D12_RESOURCE_STATE_COMMON, each.state);
      }
    }
    barriers.flush(list());
    for (const ByteView call : state_calls_.all()) issue(call);
    predication_.decayed();
    predication_.resume(list());
  }

  // The index behind this batch's last copy.
  size_t batch_end() const {
    const size_t all = plan_.copies.size();
    return cut_ < plan_.cuts.size() ? std::min<size_t>(plan_.cuts[cut_].copy, all) : all;
  }

  void start_batch() {
    uint64_t bytes = 0;
    for (size_t i = copy_; i < batch_end(); ++i) {
      if (host_.reads(plan_.copies[i])) bytes += plan_.copies[i].staging;
    }
    host_.make_room(bytes);
    batch_.transfers = std::make_unique<Transfers>(tools_, type_, bytes);
    batch_.kept = {predication_.values()};
  }

  void submit_batch() {
    close_list();
    if (auto* first = batch_.transfers->close_prologue())
      batch_.lists.insert(batch_.lists.begin(), first);
    if (auto* last = batch_.transfers->close_epilogue()) batch_.lists.push_back(last);
    host_.submit(std::exchange(batch_, {}));
  }

  ID3D12GraphicsCommandList* list() {
    if (!open_) open_ = std::make_shared<OwnList>(gpu_, type_);
    return open_->list.get();
  }

  void close_list() {
    if (!open_) return;
    predication_.suspend(list());
    check(list()->Close(), "closing a command list");
    batch_.lists.push_back(list());
    batch_.kept.push_back(std::move(open_));
  }

  const Gpu& gpu_;
  TransferTools& tools_;
  CallTranslator& translator_;
  D3D12_COMMAND_LIST_TYPE type_;
  std::span<const PlayedList> lists_;  // Those that have not begun.
  const Plan& plan_;
  PlayerHost& host_;
  Predication predication_;

  bool after_call_;  // Its copies and cuts are still to come.
  ByteReader in_{ByteView()};
  bool as_is_ = false;
  api::Arena arena_;
  api::Translator untranslated_;
  Batch batch_;
  std::shared_ptr<OwnList> open_;
  StateCalls state_calls_;
  uint32_t number_ = 0;
  size_t copy_ = 0;
  size_t cut_ = 0;
};

}  // namespace

struct Player::State {
  State(const Gpu& on, uint64_t budget) : gpu(on), tools(gpu, budget), translator(gpu) {}

  Gpu gpu;
  TransferTools tools;
  CallTranslator translator;
};

Player::Player(const Gpu& gpu, uint64_t budget) : state_(std::make_unique<State>(gpu, budget)) {}
Player::~Player() = default;

StagingPool& Player::readback() { return state_->tools.readback(); }

std::unique_ptr<Playing> Player::start(D3D12_COMMAND_LIST_TYPE type,
                                       std::span<const PlayedList> lists, const Plan& plan,
                                       PlayerHost& host) {
  return std::make_unique<Performance>(state_->gpu, state_->tools, state_->translator, type, lists,
                                       plan, host);
}

}  // namespace fp
