#include "d3d12/player/player.h"

#include <utility>

#include "d3d12/interpret/interpreter.h"
#include "d3d12/player/barriers.h"
#include "d3d12/player/call_translator.h"
#include "d3d12/player/copy_point.h"
#include "d3d12/player/issue.h"
#include "d3d12/player/side_by_side.h"
#include "d3d12/player/sifter.h"
#include "d3d12/player/split_queries.h"
#include "d3d12/player/state_calls.h"

namespace fp {
namespace {

// How far a submission has come.
struct Advance {
  std::span<const PlayedList> lists;  // Those that have not begun.
  Interpreter calls;
  bool as_is = false;
  StateCalls state_calls;
  Predication predication;
  uint32_t number = 0;
  bool has_enhanced_barriers = false;
};

// One submission on its way to the host.
class Performance : public Playing {
 public:
  Performance(const Gpu& gpu, TransferTools& tools, ListPool& own_lists, CallTranslator& translator,
              std::shared_ptr<Sieve>& sieve, D3D12_COMMAND_LIST_TYPE type,
              std::span<const PlayedList> lists, const Plan& plan, PlayerHost& host)
      : gpu_(gpu),
        tools_(tools),
        own_lists_(own_lists),
        translator_(translator),
        type_(type),
        plan_(plan),
        host_(host),
        queries_(gpu, host),
        sifter_(gpu, tools, sieve, plan, host),
        has_lists_(!lists.empty()),
        after_call_(lists.empty()),
        at_{.lists = lists, .calls = Interpreter(host.objects()), .predication = Predication(gpu)},
        submitted_(at_) {}

  void play_to_the_last_split() override { play(true); }
  void play_to_the_end() override { play(false); }

  const std::vector<SiftFinding>& findings() const override { return sifter_.findings(); }

  void play_the_rest_bare() override {
    if (ended_) return;
    bare_ = true;
    at_ = submitted_;
    open_ = nullptr;
    batch_ = {.kept = {at_.predication.values()}, .bare = true};
    translator_.forget_views();
    if (split_ > 0) {
      restore(plan_.splits[split_ - 1]);
      ++at_.number;
    }
    while (issue_next()) ++at_.number;
    host_.submit(std::exchange(batch_, {}));
  }

 private:
  void play(bool stops_at_last_split) {
    if (stops_at_last_split && split_ == plan_.splits.size()) return;
    if (split_ == 0) start_batch();
    while (after_call_ || issue_next()) {
      if (!batch_.transfers) {
        start_batch();
        restore(plan_.splits[split_ - 1]);
      }
      make_planned_copies();
      after_call_ = split_ < plan_.splits.size() && plan_.splits[split_].after == at_.number;
      if (!after_call_) {
        ++at_.number;
        continue;
      }
      if (!spare_) spare_ = std::make_shared<OwnList>(gpu_, type_);
      end_what_is_open(plan_.splits[split_]);
      submit_batch();
      submitted_ = at_;
      ++split_;
      queries_.add_up();
      sifter_.read_changes(type_);
      if (split_ == plan_.splits.size() && stops_at_last_split) return;
    }
    submit_batch();
    ended_ = true;
  }

  // False at the end of the last list.
  bool issue_next() {
    for (; at_.calls.at_end_of_list(); at_.lists = at_.lists.subspan(1)) {
      close_list();
      if (at_.lists.empty()) return false;
      at_.calls.start_list(at_.lists[0].calls);
      ID3D12CommandList* real = at_.lists[0].as_is;
      if (!real && bare_) real = at_.lists[0].original;
      if (!real && bare_) spare_ = at_.lists[0].spare;
      at_.as_is = real != nullptr;
      if (real) batch_.lists.push_back(real);
    }
    arena_.release();
    const Action& action = at_.calls.next(arena_, untranslated_);
    if (!bare_) copy_now(host_.sees(action, at_.as_is));
    if (!at_.as_is) at_.state_calls.see(action);
    queries_.see(action);
    at_.has_enhanced_barriers |= std::ranges::any_of(action.barriers, is_enhanced);
    const bool sifts = !bare_ && sifter_.comes_to(at_.number);
    if (sifts) between_calls([&] { sifter_.copy_before(list(), batch_); });
    if (const api::Call* call = at_.as_is ? nullptr : adapted(action)) {
      host_.before(list(), action);
      issue(*call, action);
      host_.after(list(), action);
    }
    if (sifts) between_calls([&] { sifter_.copy_after(list(), batch_); });
    if (action.ends_list) {
      at_.state_calls = {};
      close_list();
      at_.predication.forget();
    }
    return true;
  }

  const api::Call* adapted(const Action& action) {
    const api::Call* call = translator_.translate(action.call.bytes, host_);
    return call ? host_.adapt(list(), action, *call) : nullptr;
  }

  void issue(const api::Call& call, const Action& action) {
    const auto* resolve = call.as<api::list::ResolveQueryData>();
    if (resolve && !bare_ && touches_sums(action, host_.query_sums()))
      return queries_.resolve(list(), *resolve, action.queries.heap, *batch_.transfers,
                              at_.predication);
    issue(call);
  }

  void issue(const api::Call& call) {
    const std::span<const Copy> next = std::span(plan_.copies).subspan(copy_);
    issue_call(list(), call, at_.number, bare_ ? next.first(0) : next, at_.predication);
  }

  void make_planned_copies() {
    const size_t first = copy_;
    while (copy_ < batch_end() && plan_.copies[copy_].after == at_.number) ++copy_;
    copy_now(std::span(plan_.copies).subspan(first, copy_ - first));
  }

  void copy_now(std::span<const Copy> copies) {
    read_mapped_copies(copies, host_, batch_);
    if (std::ranges::none_of(copies, needs_list)) return;
    if (!has_lists_) return make_copies_alone(gpu_, list(), copies, host_, batch_);
    between_calls([&] { make_copies(gpu_, list(), copies, host_, batch_); });
  }

  void between_calls(const std::function<void()>& copy) {
    fp::between_calls(list(), at_.predication, at_.has_enhanced_barriers, copy);
  }

  // With no `half`, from COMMON to their states. Otherwise that half of their split barriers.
  void put_barriers(const Split& split, D3D12_RESOURCE_BARRIER_FLAGS half = {}) {
    Barriers barriers;
    for (const RestoredState& each : split.restored) {
      auto* const resource = static_cast<ID3D12Resource*>(host_.object(each.resource));
      if (resource && !half)
        barriers.add(resource, each.subresource, D3D12_RESOURCE_STATE_COMMON, each.state);
      if (resource && half && each.splitting)
        barriers.add(resource, each.subresource, each.state, each.split_to, half);
    }
    barriers.flush(list());
  }

  void end_what_is_open(const Split& split) {
    const std::vector<Queries>& open = at_.calls.last().scope.queries;
    if (!open.empty() || queries_.has_parts()) queries_.suspend(list(), open, batch_);
    if (std::ranges::any_of(split.restored, &RestoredState::splitting))
      put_barriers(split, D3D12_RESOURCE_BARRIER_FLAG_END_ONLY);
  }

  void restore(const Split& split) {
    queries_.resume(list(), at_.calls.last().scope.queries);
    put_barriers(split);
    put_barriers(split, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
    Interpreter again(host_.objects());
    for (const auto& [number, encoded] : at_.state_calls.all()) {
      for (ByteReader in(encoded); !in.done(); arena_.release()) {
        if (const api::Call* call = adapted(again.see(api::decode(in, arena_, untranslated_))))
          issue(*call);
      }
    }
    at_.predication.decayed();
    at_.predication.resume(list());
  }

  // The index behind this batch's last copy.
  size_t batch_end() const {
    const size_t all = plan_.copies.size();
    return split_ < plan_.splits.size() ? std::min<size_t>(plan_.splits[split_].copy, all) : all;
  }

  void start_batch() {
    const size_t count = batch_end() - std::min(copy_, batch_end());
    fp::start_batch(batch_, tools_, type_, std::span(plan_.copies).subspan(copy_, count), host_);
    batch_.kept = {at_.predication.values()};
  }

  void submit_batch() {
    close_list();
    finish_batch(std::exchange(batch_, {}), host_);
  }

  ID3D12GraphicsCommandList* list() {
    if (!open_ && bare_) open_ = std::move(spare_);
    if (!open_) open_ = own_lists_.open(type_);
    return open_->list.get();
  }

  void close_list() {
    if (!open_) return;
    at_.predication.suspend(list());
    batch_.lists.push_back(list());
    batch_.kept.push_back(own_lists_.close(std::move(open_), type_));
  }

  const Gpu& gpu_;
  TransferTools& tools_;
  ListPool& own_lists_;
  CallTranslator& translator_;
  D3D12_COMMAND_LIST_TYPE type_;
  const Plan& plan_;
  PlayerHost& host_;
  SplitQueries queries_;
  Sifter sifter_;

  bool has_lists_;
  bool after_call_;  // Its copies and splits are still to come.
  Advance at_;
  Advance submitted_;
  bool ended_ = false;
  bool bare_ = false;
  std::shared_ptr<OwnList> spare_;  // For going on bare, when no list may be had any more.
  api::CallArena arena_;
  api::Translator untranslated_;
  Batch batch_;
  std::shared_ptr<OwnList> open_;
  size_t copy_ = 0;
  size_t split_ = 0;
};

}  // namespace

struct Player::State {
  State(const Gpu& on, uint64_t budget) : gpu(on), tools(gpu, budget), translator(gpu) {
    translator.make_heaps();
  }

  Gpu gpu;
  TransferTools tools;
  ListPool lists{gpu};
  SideBySide side_by_side{gpu, tools, lists};
  CallTranslator translator;
  std::shared_ptr<Sieve> sieve;
};

Player::Player(const Gpu& gpu, uint64_t budget) : state_(std::make_unique<State>(gpu, budget)) {}
Player::~Player() = default;

StagingPool& Player::readback() { return state_->tools.readback(); }

void Player::play_side_by_side(D3D12_COMMAND_LIST_TYPE type, std::span<const PlayedList> lists,
                               const Summary& summary, const Plan& plan, PlayerHost& host) {
  state_->side_by_side.play(type, lists, summary, plan, host);
}

void Player::copy_side_by_side(D3D12_COMMAND_LIST_TYPE type, const Plan& plan, PlayerHost& host) {
  state_->side_by_side.copy(type, plan, host);
}

std::unique_ptr<Playing> Player::start(D3D12_COMMAND_LIST_TYPE type,
                                       std::span<const PlayedList> lists, const Plan& plan,
                                       PlayerHost& host) {
  return std::make_unique<Performance>(state_->gpu, state_->tools, state_->lists,
                                       state_->translator, state_->sieve, type, lists, plan, host);
}

}  // namespace fp
