#include "ir/builder.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "ir/block_order.h"

namespace fp::ir {

Value Builder::append(Op op) {
  if (module.ops.size() == kMostOps) bad_input("it has more than {} operations", kMostOps);
  op.instruction = instruction;
  op.is_relaxed = is_relaxed;
  module.ops.push_back(std::move(op));
  return module.ops.size() - 1;
}

Value Builder::add(Op op) { return blocks_[block_].ops.emplace_back(append(std::move(op))); }

Value Builder::constant(uint64_t bits, Width width) {
  if (width != Width::Wide) bits &= UINT32_MAX;
  const auto [known, is_new] = constants_.try_emplace({bits, width});
  if (is_new) known->second = append({.code = Code::Constant, .width = width, .bits = bits});
  return known->second;
}

Value Builder::real(double value, Width width) {
  return width == Width::Wide ? wide(std::bit_cast<uint64_t>(value))
                              : word(std::bit_cast<uint32_t>(static_cast<float>(value)));
}

Value Builder::undefined(Width width) {
  const auto [known, is_new] = undefined_.try_emplace(width);
  if (is_new) known->second = append({.code = Code::Undefined, .width = width});
  return known->second;
}

Value Builder::operator()(Code code, Value first) {
  const bool counts =
      code == Code::CountBits || code == Code::LowestBit || code == Code::HighestBit;
  return convert(code, first, counts || code == Code::IsNormal ? Width::Word : width_of(first));
}

Value Builder::operator()(Code code, Value first, Value second) {
  const std::optional<uint64_t> a = module.constant(first), b = module.constant(second);
  if (code == Code::Add || code == Code::Mul) {
    const uint64_t neutral = code == Code::Mul;
    if (a && b) return constant(code == Code::Add ? *a + *b : *a * *b, width_of(first));
    if (a == neutral || b == neutral) return a ? second : first;
  }
  return add({.code = code,
              .width = number_given_by(code) == Number::Bool ? Width::Word : width_of(first),
              .operands = {first, second}});
}

Value Builder::convert(Code code, Value value, Width to) {
  return add({.code = code, .width = to, .operands = {value}});
}

Value Builder::select(Value condition, Value yes, Value no) {
  return add({.code = Code::Select, .width = width_of(yes), .operands = {condition, yes, no}});
}

Value Builder::system(System which) {
  return add({.code = Code::System, .width = Width::Word, .place = std::to_underlying(which)});
}

std::vector<Value> Builder::parts(Op op, uint8_t count) {
  op.count = count;
  const Value whole = add(std::move(op));
  std::vector<Value> all;
  for (uint32_t part = 0; part < count; ++part)
    all.push_back(
        add({.code = Code::Part, .width = Width::Word, .place = part, .operands = {whole}}));
  return all;
}

Value Builder::opaque(std::string_view lack, Effect effect, std::vector<Value> operands,
                      Width width) {
  if (module.lacks.empty() || module.lacks.back() != lack) module.lacks.emplace_back(lack);
  return add({.code = Code::Opaque,
              .width = width,
              .mode = std::to_underlying(effect),
              .place = static_cast<uint32_t>(module.lacks.size() - 1),
              .operands = std::move(operands)});
}

void Builder::name(Value value, Label label) {
  add({.code = Code::Name,
       .place = static_cast<uint32_t>(module.listing.labels.size()),
       .operands = {value}});
  module.listing.labels.push_back(std::move(label));
}

uint32_t Builder::add_variable(Variable variable, uint64_t bytes) {
  if (bytes > kMostVariableBytes ||
      (variable_bytes_ += align_up(bytes, sizeof(uint64_t))) > kMostVariableBytes)
    bad_input("its arrays and its group's memory take more than {}", size_text(kMostVariableBytes));
  variable.bytes = bytes;
  module.variables.push_back(std::move(variable));
  return module.variables.size() - 1;
}

Local Builder::new_local(Width width) {
  local_widths_.push_back(width);
  return static_cast<Local>(local_widths_.size() - 1);
}

// What a block has not set comes from a phi, whose operands are found once all blocks are known.
Value Builder::value_in(uint32_t block, Local local) {
  if (const auto known = locals_[block].find(local); known != locals_[block].end())
    return known->second;
  const Width width = local_widths_[std::to_underlying(local)];
  const Value value = block == 0 ? undefined(width) : append({.code = Code::Phi, .width = width});
  if (block != 0) phis_.push_back({value, block, local});
  return locals_[block][local] = value;
}

void Builder::begin_function() {
  blocks_.clear();
  locals_.clear();
  phis_.clear();
  enter(new_block());
}

uint32_t Builder::new_block() {
  if (blocks_.size() == kMostOps) bad_input("it has more than {} blocks", kMostOps);
  blocks_.emplace_back();
  locals_.emplace_back();
  return blocks_.size() - 1;
}

void Builder::end_block(std::vector<Value> operands, std::vector<uint32_t> next) {
  if (next.size() == 2 && next[0] == next[1]) {
    next.pop_back();
    operands.clear();
  }
  add({.code = Code::Branch, .operands = std::move(operands)});
  blocks_[block_].next = std::move(next);
  enter(new_block());
}

void Builder::jump_if(Value condition, uint32_t to) {
  const uint32_t rest = new_block();
  branch(condition, to, rest);
  enter(rest);
}

void Builder::end_function() {
  leave();
  std::vector<uint32_t> places(blocks_.size(), UINT32_MAX);
  auto [function, origins] = order_blocks(std::move(blocks_));
  for (uint32_t place = 0; place < origins.size(); ++place) places[origins[place]] = place;
  std::vector<std::vector<Value>> leading(origins.size());
  size_t operands = 0;
  for (size_t each = 0; each < phis_.size(); ++each) {
    const auto [phi, block, local] = phis_[each];
    if (places[block] == UINT32_MAX) continue;
    leading[places[block]].push_back(phi);
    for (const uint32_t from : function.blocks[places[block]].previous) {
      if (++operands > 4 * kMostOps) bad_input("its branches carry too many values");
      const Value value = value_in(origins[from], local);
      module.ops[phi].operands.push_back(value);
    }
  }
  for (const auto [block, phis] : std::views::zip(function.blocks, leading)) {
    if (block.ops.empty() || module[block.ops.back()].code != Code::Branch)
      bad_input("one of its blocks has no end");
    for (const Value phi : phis)
      module.ops[phi].instruction = module[block.ops.front()].instruction;
    block.ops.insert(block.ops.begin(), phis.begin(), phis.end());
  }
  drop_needless_phis(function);
  module.functions.push_back(std::move(function));
}

// One that can only have a single value is that value.
void Builder::drop_needless_phis(Function& function) {
  std::unordered_map<Value, Value> same;
  const auto resolve = [&](Value& value) {
    const Value first = value;
    while (module[value].code == Code::Phi && same.contains(value)) value = same[value];
    if (first != value) same[first] = value;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (Block& block : function.blocks) {
      changed |= 0 < std::erase_if(block.ops, [&](Value phi) {
                   if (module[phi].code != Code::Phi) return false;
                   Value only = phi;
                   for (Value& operand : module.ops[phi].operands) {
                     resolve(operand);
                     if (operand == phi) continue;
                     if (only != phi && only != operand) return false;
                     only = operand;
                   }
                   if (only != phi) same[phi] = only;
                   return only != phi;
                 });
    }
  }
  for (const Block& block : function.blocks) {
    for (const Value value : block.ops) std::ranges::for_each(module.ops[value].operands, resolve);
  }
}

}  // namespace fp::ir
