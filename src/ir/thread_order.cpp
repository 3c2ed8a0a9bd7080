#include "ir/thread_order.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "ir/block_order.h"
#include "ir/resource_uses.h"

namespace fp::ir {
namespace {

bool returns_order(const Op& op) { return is_atomic(op.code) || op.code == Code::Counter; }

class OrderFollower {
 public:
  OrderFollower(const Module& module, const Function& function,
                const std::vector<std::vector<uint32_t>>& referents, ReachedByOrder& result)
      : module_(module),
        blocks_(function.blocks),
        referents_(referents),
        result_(result),
        joins_(joins_of(function)),
        controlled_by_(blocks_.size(), kNoBranch) {
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      for (uint32_t index = 0; index < blocks_[block].ops.size(); ++index) {
        const Op& op = module[blocks_[block].ops[index]];
        for (const Value operand : op.operands) readers_[operand].push_back({block, index});
        if (is_atomic(op.code) && op.as<Combine>() >= Combine::Exchange) reach({block, index});
      }
    }
    for (const Value value :
         function.blocks | std::views::transform(&Block::ops) | std::views::join) {
      if (returns_order(module[value])) reach_readers(value);
    }
  }

  void run() {
    while (!pending_.empty()) {
      const Site site = pending_.back();
      pending_.pop_back();
      follow(site);
    }
  }

 private:
  static constexpr uint32_t kNoBranch = UINT32_MAX;

  struct Site {
    uint32_t block = 0;
    uint32_t index = 0;
    auto operator<=>(const Site&) const = default;
  };

  // What a later operation can read back. All slots of the heap are one resource here.
  struct Memory {
    enum class Kind : uint8_t { Variable, Resource, Heap, Queries, Fate } kind{};
    uint32_t index = 0;
    auto operator<=>(const Memory&) const = default;
  };

  void reach(Site site) {
    if (reached_.insert(site).second) pending_.push_back(site);
  }

  void reach_readers(Value value) {
    for (const Site site : readers_[value]) reach(site);
  }

  Memory memory_of(uint32_t resource) const {
    return module_.resources[resource].in_heap ? Memory{Memory::Kind::Heap}
                                               : Memory{Memory::Kind::Resource, resource};
  }

  bool reads(const Op& op, Memory memory) const {
    const bool is_opaque = op.code == Code::Opaque;
    switch (memory.kind) {
      case Memory::Kind::Variable:
        return (op.code == Code::Load || op.code == Code::DispatchMesh)
                   ? op.place == memory.index
                   : is_opaque && op.as<Effect>() >= Effect::Queries;
      case Memory::Kind::Queries: return is_opaque && op.as<Effect>() == Effect::Queries;
      case Memory::Kind::Fate: return has_effect(op.code) && op.code != Code::Branch;
      default:
        if (!is_opaque && (has_effect(op.code) || !takes_handle(op.code) || op.code == Code::Size))
          return false;
        return std::ranges::any_of(op.operands, [&](Value operand) {
          return std::ranges::any_of(referents_[operand], [&](uint32_t each) {
            return module_.resources[each].access == Access::ReadWrite && memory_of(each) == memory;
          });
        });
    }
  }

  void follow(Site site) {
    const Value value = blocks_[site.block].ops[site.index];
    const Op& op = module_[value];
    reach_readers(value);
    if (changes_contents(op.code) || op.code == Code::Counter) return change(site, op);
    switch (op.code) {
      case Code::Store:
      case Code::Atomic: return spread(site, {Memory::Kind::Variable, op.place});
      case Code::Branch: return control(site.block);
      case Code::Opaque: return follow_opaque(site, op);
      case Code::Output: return hand_on(op);
      case Code::Discard: spread(site, {Memory::Kind::Fate}); [[fallthrough]];
      case Code::Put:
      case Code::Emit:
      case Code::Cut:
      case Code::DispatchMesh: result_.outputs = true; return;
      default: return;
    }
  }

  void follow_opaque(Site site, const Op& op) {
    const auto effect = op.as<Effect>();
    if (effect == Effect::Stores) change(site, op);
    if (effect == Effect::Queries) spread(site, {Memory::Kind::Queries});
    result_.outputs |= effect == Effect::HandsOn;
    result_.anything |= effect == Effect::Anything;
  }

  void hand_on(const Op& op) {
    const std::optional<uint64_t> offset = module_.constant(op.operands[0]);
    const uint64_t row = op.place / 4 + offset.value_or(0);
    if (module_.stage != Stage::Pixel || row >= 8) {
      result_.outputs = true;
    } else {
      result_.targets |= (offset ? 1U : UINT8_MAX) << row;
    }
  }

  void change(Site site, const Op& op) {
    if (op.operands.empty() || referents_[op.operands[0]].empty()) {
      result_.anything = true;
      return;
    }
    for (const uint32_t resource : referents_[op.operands[0]]) {
      OrderReach& reach = result_.resources[resource];
      if (op.code == Code::Counter) {
        reach.counter = true;
        continue;
      }
      reach.contents = true;
      reach.stored_bytes = std::gcd<uint32_t>(
          reach.stored_bytes, op.size * (op.code == Code::BufferStore ? op.count : 1));
      spread(site, memory_of(resource));
    }
  }

  // To the later operations that read it.
  void spread(Site writer, Memory memory) {
    std::vector<bool>& seen = held_.try_emplace(memory, blocks_.size()).first->second;
    if (seen[writer.block]) return;
    for (std::vector open{Site{writer.block, writer.index + 1}}; !open.empty();) {
      Site site = open.back();
      open.pop_back();
      for (const Block& block = blocks_[site.block]; site.index < block.ops.size(); ++site.index) {
        if (reads(module_[block.ops[site.index]], memory)) reach(site);
      }
      for (const uint32_t next : blocks_[site.block].next) {
        if (!seen[next]) open.push_back({next, 0});
        seen[next] = true;
      }
    }
  }

  // The order decides whether the blocks before the branch's join run, and what a phi takes there.
  void control(uint32_t branch) {
    if (controlled_by_[branch] != kNoBranch || blocks_[branch].next.size() < 2) return;
    const size_t join = joins_[branch];
    controlled_by_[branch] = branch;
    std::set<uint32_t> seen;
    for (std::vector<uint32_t> open = blocks_[branch].next; !open.empty();) {
      const uint32_t block = open.back();
      open.pop_back();
      if (block == join || !seen.insert(block).second) continue;
      controlled_by_[block] = branch;
      for (uint32_t index = 0; index < blocks_[block].ops.size(); ++index) reach({block, index});
      open.insert(open.end(), blocks_[block].next.begin(), blocks_[block].next.end());
    }
    if (join == blocks_.size()) return;
    const Block& joined = blocks_[join];
    for (uint32_t index = 0; module_[joined.ops[index]].code == Code::Phi; ++index) {
      std::set<Value> values;
      for (const auto [from, value] :
           std::views::zip(joined.previous, module_[joined.ops[index]].operands)) {
        if (controlled_by_[from] == branch) values.insert(value);
      }
      if (values.size() > 1) reach({static_cast<uint32_t>(join), index});
    }
  }

  const Module& module_;
  const std::vector<Block>& blocks_;
  const std::vector<std::vector<uint32_t>>& referents_;
  ReachedByOrder& result_;
  std::vector<size_t> joins_;
  std::vector<uint32_t> controlled_by_;  // For each block, the last branch that was found to.
  std::map<Value, std::vector<Site>> readers_;
  std::map<Memory, std::vector<bool>> held_;  // The blocks at whose start it can show the order.
  std::set<Site> reached_;
  std::vector<Site> pending_;
};

}  // namespace

ReachedByOrder follow_order(const Module& module) {
  ReachedByOrder result{.resources = std::vector<OrderReach>(module.resources.size())};
  if (!module.has(returns_order)) return result;
  const auto referents = referents_of(module);
  for (const Function& function : module.functions)
    OrderFollower(module, function, referents, result).run();
  return result;
}

}  // namespace fp::ir
