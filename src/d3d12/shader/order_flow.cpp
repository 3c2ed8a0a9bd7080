#include "d3d12/shader/order_flow.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "d3d12/shader/branch_joins.h"

namespace fp {
namespace {

class OrderFollower {
  using Kind = OrderFlow::Kind;
  using Place = OrderFlow::Place;
  using Write = OrderFlow::Write;

 public:
  OrderFollower(const OrderFlow& flow, ShaderInfo& info)
      : flow_(flow),
        info_(info),
        joins_(branch_joins(flow.next)),
        controlled_by_(flow.steps.size(), kNoBranch) {
    for (size_t step = 0; step < flow.steps.size(); ++step) {
      for (const Write& write : flow.steps[step].writes) {
        for (const Place& from : write.from) {
          if (from.kind == Kind::Order) reach(step, write);
          if (from.kind == Kind::Value) readers_.emplace(from.index, Placed{step, &write});
        }
      }
    }
  }

  void run() {
    while (!pending_.empty()) {
      const Placed last = pending_.back();
      pending_.pop_back();
      follow(last.step, last.write->to);
    }
  }

 private:
  static constexpr size_t kNoBranch = SIZE_MAX;

  struct Placed {
    size_t step = 0;
    const Write* write = nullptr;
  };

  void reach(size_t step, const Write& write) {
    if (reached_.insert(&write).second) pending_.push_back({step, &write});
  }

  void reach_all_of(size_t step) {
    for (const Write& write : flow_.steps[step].writes) reach(step, write);
  }

  OrderReach& uav(uint32_t index) {
    return index < info_.bindings.size() ? info_.bindings[index].order : info_.order_in_heap;
  }

  void follow(size_t step, Place place) {
    switch (place.kind) {
      case Kind::Value:
        for (auto [each, end] = readers_.equal_range(place.index); each != end; ++each)
          reach(each->second.step, *each->second.write);
        break;
      case Kind::Uav: {
        OrderReach& order = uav(place.index);
        order.contents = true;
        order.stored_bytes = std::gcd(order.stored_bytes, flow_.steps[step].stored_bytes);
        [[fallthrough]];
      }
      case Kind::Register:
      case Kind::Memory: spread(step, place); break;
      case Kind::Counter: uav(place.index).counter = true; break;
      case Kind::Branch: control(step); break;
      case Kind::Target: info_.order_in_targets |= 1U << place.index; break;
      case Kind::Outputs: info_.order_in_outputs = true; break;
      case Kind::Anything: reach_everything(info_); break;
      case Kind::Order: break;
    }
  }

  // To the later steps that read the place.
  void spread(size_t writer, Place place) {
    std::vector<bool>& seen = held_.try_emplace(place, flow_.steps.size()).first->second;
    for (std::vector<size_t> open = flow_.next[writer]; !open.empty();) {
      const size_t step = open.back();
      open.pop_back();
      if (seen[step]) continue;
      seen[step] = true;
      bool replaced = false;
      for (const Write& write : flow_.steps[step].writes) {
        if (std::ranges::contains(write.from, place)) reach(step, write);
        replaced |= write.to == place && place.kind == Kind::Register;
      }
      if (!replaced) open.insert(open.end(), flow_.next[step].begin(), flow_.next[step].end());
    }
  }

  // The order decides whether the steps before the branch's join run, and what a phi takes there.
  void control(size_t branch) {
    if (controlled_by_[branch] != kNoBranch) return;  // An outer branch has covered all of them.
    const size_t join = joins_[branch];
    controlled_by_[branch] = branch;
    for (std::vector<size_t> open = flow_.next[branch]; !open.empty();) {
      const size_t step = open.back();
      open.pop_back();
      if (step == join || controlled_by_[step] == branch) continue;
      controlled_by_[step] = branch;
      reach_all_of(step);
      open.insert(open.end(), flow_.next[step].begin(), flow_.next[step].end());
    }
    for (size_t phi = join; phi < flow_.steps.size() && !flow_.steps[phi].choices.empty(); ++phi) {
      std::set<uint32_t> values;
      for (const OrderFlow::Choice& choice : flow_.steps[phi].choices) {
        if (controlled_by_[choice.step] == branch) values.insert(choice.value);
      }
      if (values.size() > 1) reach_all_of(phi);
    }
  }

  const OrderFlow& flow_;
  ShaderInfo& info_;
  std::vector<size_t> joins_;
  std::vector<size_t> controlled_by_;  // For each step, the last branch that was found to.
  std::multimap<uint32_t, Placed> readers_;
  std::map<Place, std::vector<bool>> held_;  // The steps at whose start a place can show the order.
  std::set<const Write*> reached_;
  std::vector<Placed> pending_;
};

}  // namespace

void follow_order(const OrderFlow& flow, ShaderInfo& info) {
  OrderFollower(flow, info).run();
  // A library's shaders hand their outputs to each other.
  if (info.stage == Stage::Library && info.order_in_outputs) reach_everything(info);
  const auto shows = [](const OrderReach& order) { return order.contents || order.counter; };
  info.order_dependent |= info.order_in_outputs || info.order_in_targets != 0 ||
                          shows(info.order_in_heap) ||
                          std::ranges::any_of(info.bindings, shows, &ShaderBinding::order);
}

}  // namespace fp
