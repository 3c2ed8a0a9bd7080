#include "ir/resource_uses.h"

#include <algorithm>
#include <map>

namespace fp {

UniformIndices all_or_none(const std::set<std::optional<UniformIndex>>& indices) {
  UniformIndices all;
  for (const std::optional<UniformIndex>& index : indices) {
    if (!index) return {};
    all.push_back(*index);
  }
  return all;
}

}  // namespace fp

namespace fp::ir {
namespace {

std::optional<UniformIndex> uniform_value(const Module& module, Value value) {
  // A compiler adds an array's first register to what the source adds.
  constexpr int kMostAdditions = 4;
  uint32_t addend = 0;
  for (int i = 0; i < kMostAdditions && module[value].code == Code::Add; ++i) {
    const std::vector<Value>& terms = module[value].operands;
    const bool number_first = module.constant(terms[0]).has_value();
    const std::optional<uint64_t> number = module.constant(terms[!number_first]);
    if (!number) return std::nullopt;
    addend += *number;
    value = terms[number_first];
  }
  if (const auto number = module.constant(value))
    return UniformIndex{.addend = addend + static_cast<uint32_t>(*number)};
  const Op& load = module[value];
  if (load.code != Code::ConstantLoad) return std::nullopt;
  const Op& handle = module[load.operands[0]];
  if (handle.code != Code::Handle || module.resources[handle.place].in_heap) return std::nullopt;
  const auto buffer = module.constant(handle.operands[0]),
             offset = module.constant(load.operands[1]);
  if (!buffer || !offset) return std::nullopt;
  return UniformIndex{.word = {{.space = module.resources[handle.place].space,
                                .buffer = static_cast<uint32_t>(*buffer),
                                .index = static_cast<uint32_t>(*offset / kWord)}},
                      .addend = addend};
}

bool passes_handle_on(const Op& op) { return op.code == Code::Phi || op.code == Code::Select; }

}  // namespace

std::vector<std::vector<uint32_t>> referents_of(const Module& module) {
  std::vector<std::vector<uint32_t>> referents(module.ops.size());
  std::multimap<Value, Value> takers;
  std::vector<std::pair<Value, uint32_t>> open;
  for (const Value value : module.values()) {
    const Op& op = module[value];
    if (op.code == Code::Handle) open.emplace_back(value, op.place);
    if (!passes_handle_on(op)) continue;
    for (const Value operand : op.operands) {
      if (module[operand].code == Code::Handle || passes_handle_on(module[operand]))
        takers.emplace(operand, value);
    }
  }
  while (!open.empty()) {
    const auto [value, resource] = open.back();
    open.pop_back();
    if (std::ranges::contains(referents[value], resource)) continue;
    referents[value].push_back(resource);
    for (auto [each, end] = takers.equal_range(value); each != end; ++each)
      open.emplace_back(each->second, resource);
  }
  return referents;
}

ResourceUses resource_uses(const Module& module) {
  const auto referents = referents_of(module);
  ResourceUses uses{.each = std::vector<ResourceUse>(module.resources.size())};
  for (const Value value : module.values()) {
    const Op& op = module[value];
    if (passes_handle_on(op) || op.code == Code::Name) continue;
    const bool is_opaque = op.code == Code::Opaque;
    const bool stores =
        changes_contents(op.code) || (is_opaque && op.as<Effect>() == Effect::Stores);
    const bool changes = stores || op.code == Code::Counter;
    const bool escapes = is_opaque ? op.as<Effect>() >= Effect::HandsOn : !takes_handle(op.code);
    const bool has_place = op.code >= Code::BufferLoad && op.code <= Code::BufferAtomic;
    uses.changes_unknown |= changes && (op.operands.empty() || referents[op.operands[0]].empty());
    for (const Value operand : op.operands) {
      for (const uint32_t resource : referents[operand]) {
        ResourceUse& use = uses.each[resource];
        use.stored |= stores;
        use.atomic |= is_atomic(op.code);
        use.counted |= op.code == Code::Counter;
        use.escapes |= escapes;
        const bool is_direct = module[operand].code == Code::Handle;
        if (changes || escapes)
          use.changed_at.insert(is_direct ? uniform_value(module, module[operand].operands[0])
                                          : std::nullopt);
        use.used_at.insert(has_place
                               ? uniform_value(module, op.operands[op.shape == Shape::Raw ? 2 : 1])
                               : std::nullopt);
      }
    }
  }
  return uses;
}

std::set<uint32_t> position_inputs(const Module& module) {
  const Element* position = element_for(module.outputs, System::Position);
  std::vector<Value> wanted;
  std::map<uint32_t, std::vector<Value>> stores;
  for (const Value value : module.values()) {
    const Op& op = module[value];
    if (op.code == Code::Store) stores[op.place].push_back(value);
    if (op.code == Code::Output && position && op.place / 4 == position->location / 4)
      wanted.push_back(value);
  }
  std::set<uint32_t> rows;
  for (std::vector<bool> seen(module.ops.size()); !wanted.empty();) {
    const Value value = wanted.back();
    wanted.pop_back();
    if (seen[value]) continue;
    seen[value] = true;
    const Op& op = module[value];
    if (op.code == Code::Input)
      rows.insert(op.place / 4 + module.constant(op.operands[0]).value_or(0));
    if (op.code == Code::Load)
      std::ranges::copy(std::exchange(stores[op.place], {}), std::back_inserter(wanted));
    wanted.insert(wanted.end(), op.operands.begin(), op.operands.end());
  }
  return rows;
}

}  // namespace fp::ir
