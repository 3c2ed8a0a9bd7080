#include "cpu/program.h"

#include <algorithm>
#include <atomic>

#include "base/error.h"
#include "ir/thread_order.h"

namespace fp::cpu {
namespace {

using ir::Code;
using ir::Value;

class Planner {
 public:
  Planner(Program& program, Pace pace)
      : p_(program),
        module_(program.module),
        blocks_(program.function.blocks),
        is_fast_(pace == Pace::Fast),
        facts_(module_.ops.size()) {
    p_.row_of.resize(module_.ops.size());
  }

  void run() {
    mark_needed();
    mark_uses();
    // Each row that lasts is given out first, so that no other value has it meanwhile.
    for (const ir::Block& block : blocks_)
      std::ranges::for_each(block.ops, [&](Value value) { place_lasting(value); });
    for (const ir::Block& block : blocks_) plan_block(block);
    for (uint32_t from = 0; from < blocks_.size(); ++from) plan_moves(from);
    // A shader that mistakes a value's width then reads and writes rows of ours.
    new_rows(ir::Width::Wide);
  }

 private:
  struct Facts {
    uint32_t block = UINT32_MAX;
    Value last_use = 0;
    bool needed = false;
    bool shared = false;  // By all threads of a call.
    bool outlives_block = false;
    bool lasts = false;  // It has a row to itself.
  };

  void mark_needed() {
    std::vector<Value> open;
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      for (const Value value : blocks_[block].ops) {
        facts_[value].block = block;
        if (!is_fast_ || ir::has_effect(module_[value].code)) open.push_back(value);
      }
    }
    while (!open.empty()) {
      const Value value = open.back();
      open.pop_back();
      if (!std::exchange(facts_[value].needed, true))
        open.insert(open.end(), module_[value].operands.begin(), module_[value].operands.end());
    }
  }

  bool is_shared(const ir::Op& op) const {
    const bool can_be =
        ir::is_arithmetic(op.code) || op.code == Code::Handle || op.code == Code::ConstantLoad;
    return is_fast_ && can_be && std::ranges::all_of(op.operands, [&](Value each) {
             return facts_[each].shared || module_[each].code <= Code::Undefined;
           });
  }

  void mark_uses() {
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      for (const Value value : blocks_[block].ops) {
        const ir::Op& op = module_[value];
        if (!facts_[value].needed) continue;
        facts_[value].shared = is_shared(op);
        for (const Value operand : op.operands) {
          facts_[operand].last_use = value;
          facts_[operand].outlives_block |= facts_[operand].block != block || op.code == Code::Phi;
        }
      }
    }
  }

  uint32_t new_rows(ir::Width width) {
    if (p_.rows > kMostRows)
      unknowable("a shader has more than {} values alive at once", kMostRows);
    return std::exchange(p_.rows, p_.rows + (width == ir::Width::Wide ? 2 : 1));
  }

  // The row that holds it before the program starts.
  std::optional<uint32_t> given_row(const ir::Op& op) const {
    if (op.code == Code::System && op.place != std::to_underlying(ir::System::IsHelper))
      return kSystemRows + op.place;
    const std::optional<uint64_t> row =
        op.code == Code::Input ? module_.constant(op.operands[0]) : std::nullopt;
    return row && *row < ir::kRows && op.place + *row * 4 < ir::kLocations
               ? std::optional<uint32_t>(kInputRows + op.place + *row * 4)
               : std::nullopt;
  }

  void note_inputs(const ir::Op& op) {
    if (op.code == Code::System) p_.systems.set(op.place);
    if (op.code != Code::Input) return;
    if (const std::optional<uint32_t> row = given_row(op))
      return void(p_.inputs.set(*row - kInputRows));
    for (uint32_t location = op.place % 4; location < ir::kLocations; location += 4)
      p_.inputs.set(location);
  }

  void place_lasting(Value value) {
    const ir::Op& op = module_[value];
    Facts& facts = facts_[value];
    if (!facts.needed) return;
    note_inputs(op);
    for (const Value operand : op.operands) {
      if (module_[operand].code > Code::Undefined || std::exchange(facts_[operand].lasts, true))
        continue;
      p_.row_of[operand] = new_rows(module_[operand].width);
      p_.constants.push_back(operand);
    }
    if (op.code == Code::Phi) p_.arrivals[value] = new_rows(op.width);
    const std::optional<uint32_t> given = is_fast_ ? given_row(op) : std::nullopt;
    facts.lasts = given || facts.shared || facts.outlives_block;
    if (facts.lasts) p_.row_of[value] = given ? *given : new_rows(op.width);
    if (given) facts.needed = false;
  }

  void plan_block(const ir::Block& block) {
    PlannedBlock& planned = p_.blocks.emplace_back();
    std::vector<Value> unused;
    for (const Value value : block.ops) {
      const ir::Op& op = module_[value];
      const Facts& facts = facts_[value];
      if (!facts.needed) continue;
      std::vector<uint32_t>& spare = spare_[op.width == ir::Width::Wide];
      if (!facts.lasts && op.width != ir::Width::None) {
        if (spare.empty()) spare.push_back(new_rows(op.width));
        p_.row_of[value] = spare.back();
        spare.pop_back();
      }
      Step step{.kernel = kernel_for(module_, op),
                .result = p_.row_of[value],
                .value = value,
                .outlives_block = facts.outlives_block && !facts.shared};
      for (const auto [row, operand] : std::views::zip(step.operands, op.operands))
        row = p_.row_of[operand];
      if (op.code == Code::Phi) step.operands[0] = p_.arrivals[value];
      if (const std::optional<uint32_t> given = given_row(op)) step.operands[1] = *given;
      (facts.shared ? p_.prelude : planned.steps).push_back(step);
      for (const Value operand : op.operands) release(operand, value);
      release(value, 0);
    }
  }

  void release(Value value, Value user) {
    Facts& facts = facts_[value];
    if (module_[value].width == ir::Width::None || facts.last_use != user ||
        std::exchange(facts.lasts, true))
      return;
    spare_[module_[value].width == ir::Width::Wide].push_back(p_.row_of[value]);
  }

  void plan_moves(uint32_t from) {
    for (const auto [moves, to] : std::views::zip(p_.blocks[from].moves, blocks_[from].next)) {
      const size_t edge =
          std::ranges::find(blocks_[to].previous, from) - blocks_[to].previous.begin();
      for (const Value phi : blocks_[to].ops) {
        if (module_[phi].code != Code::Phi) break;
        if (facts_[phi].needed)
          moves.push_back(
              {.phi = phi, .from = module_[phi].operands[edge], .to = p_.arrivals[phi]});
      }
    }
  }

  Program& p_;
  const ir::Module& module_;
  const std::vector<ir::Block>& blocks_;
  bool is_fast_;
  std::vector<Facts> facts_;
  std::array<std::vector<uint32_t>, 2> spare_;  // Rows whose values are no longer needed.
};

}  // namespace

uint64_t next_serial() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

Program::Program(const ir::Module& module, size_t function, Pace pace)
    : module(module), function(module.functions.at(function)), serial(next_serial()) {
  Planner(*this, pace).run();
}

Shader::Shader(ir::Module read, Hash hash) : module(std::move(read)), hash(hash) {
  for (const ir::Variable& variable : module.variables) {
    uint32_t& end = bytes_[std::to_underlying(variable.space)];
    // Each payload is the one that the stage before gave.
    const uint32_t offset = offsets.emplace_back(variable.space == ir::Space::Payload ? 0 : end);
    end = std::max<uint32_t>(end, align_up(offset + variable.bytes, sizeof(uint64_t)));
    if (variable.space != ir::Space::Private && variable.space != ir::Space::Table) continue;
    Bytes& initial = variable.space == ir::Space::Table ? tables : first_private;
    initial.insert(initial.end(), variable.initial.begin(), variable.initial.end());
    initial.resize(end);
  }
  writes_resources = module.has(
      [](const ir::Op& op) { return ir::changes_contents(op.code) || op.code == Code::Counter; });
  discards = module.has(Code::Discard);
  uses_quads = module.has([](const ir::Op& op) {
    const auto how = op.as<ir::Sampling>();
    return op.code == Code::Derivative || op.code == Code::QuadRead ||
           (op.code == Code::Sample &&
            (how == ir::Sampling::Implicit || how == ir::Sampling::LevelOfDetail));
  });
  threads_meet = uses_quads || bytes_in(ir::Space::Group) > 0 || module.has([](const ir::Op& op) {
    return op.code == Code::Barrier || (op.code >= Code::WaveRead && op.code <= Code::WavePrefix) ||
           (op.code == Code::System && op.place == std::to_underlying(ir::System::Lane));
  });
  const ir::ReachedByOrder order = ir::follow_order(module);
  const bool meets_others = module.has([](const ir::Op& op) {
    return ir::takes_handle(op.code) && (ir::is_atomic(op.code) || op.code == Code::Counter);
  });
  shows_order = meets_others && (order.anything || order.outputs || order.targets ||
                                 std::ranges::any_of(order.resources, [](const OrderReach& each) {
                                   return each.contents || each.counter;
                                 }));
}

const Program& Shader::program(size_t function, Pace pace) const {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Program>& made = programs_.at(function)[std::to_underlying(pace)];
  if (!made) made = std::make_unique<Program>(module, function, pace);
  return *made;
}

}  // namespace fp::cpu
