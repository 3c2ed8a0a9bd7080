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
class Performance {
 public:
  Performance(const Gpu& gpu, TransferTools& tools, CallTranslator& translator,
              D3D12_COMMAND_LIST_TYPE type, const Plan& plan, PlayerHost& host)
      : gpu_(gpu),
        tools_(tools),
        translator_(translator),
        type_(type),
        plan_(plan),
        host_(host),
        predication_(gpu, plan) {}

  void run(std::span<const PlayedList> lists) {
    start_batch();
    for (const PlayedList& list : lists) play(list);
    if (lists.empty()) after_call();
    submit_batch();
  }

 private:
  void play(const PlayedList& list) {
    api::Arena arena;
    api::Translator untranslated;
    if (list.as_is) batch_.lists.push_back(list.as_is);
    for (ByteReader in(list.calls); !in.done(); ++number_) {
      arena.release();
      const api::Call call = api::decode(in, arena, untranslated);
      if (!list.as_is) {
        state_calls_.see(call);
        issue(call.bytes);
      }
      if (in.done()) {
        state_calls_.clear();
        close_list();
        predication_.forget();
      }
      after_call();
    }
    close_list();
  }

  void issue(ByteView encoded) {
    const api::Call* call = translator_.translate(encoded, host_);
    if (!call || !host_.runs(number_, *call)) return;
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

  void after_call() {
    for (;;) {
      const bool cuts_here = cut_ < plan_.cuts.size() && plan_.cuts[cut_].after == number_;
      size_t end = copy_;
      while (end < batch_end() && plan_.copies[end].after == number_) ++end;
      if (end > copy_ && plan_.copies[copy_].kind != CopyKind::Predicate) {
        predication_.suspend(list());
        make_copies(gpu_, list(), std::span(plan_.copies).subspan(copy_, end - copy_), host_,
                    batch_);
        predication_.resume(list());
      }
      copy_ = end;
      if (!cuts_here) return;
      cut(plan_.cuts[cut_++]);
    }
  }

  void cut(const Cut& cut) {
    submit_batch();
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
  const Plan& plan_;
  PlayerHost& host_;
  Predication predication_;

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

void Player::play(D3D12_COMMAND_LIST_TYPE type, std::span<const PlayedList> lists, const Plan& plan,
                  PlayerHost& host) {
  Performance(state_->gpu, state_->tools, state_->translator, type, plan, host).run(lists);
}

}  // namespace fp
