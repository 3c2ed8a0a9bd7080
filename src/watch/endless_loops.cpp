#include "watch/endless_loops.h"

#include <set>

namespace fp::watch {
namespace {

using ir::Code;

// Whether some thread of the shader may write what the operation reads. Two registers can hold one
// resource, but only a shader that is wrong already waits through one for the other.
bool may_be_written(const ir::Module& module, const ir::Op& read) {
  if (!ir::takes_handle(read.code)) return module.variables[read.place].space == ir::Space::Group;
  const ir::Op& handle = module[read.operands[0]];
  if (handle.code == Code::Handle && module.resources[handle.place].access != ir::Access::ReadWrite)
    return false;
  return module.has([&](const ir::Op& op) {
    if (!ir::changes_contents(op.code) && op.code != Code::Counter) return false;
    const ir::Op& other = module[op.operands[0]];
    return handle.code != Code::Handle || other.code != Code::Handle ||
           other.place == handle.place || module.resources[other.place].in_heap;
  });
}

}  // namespace

const EndlessLoops::Loop& EndlessLoops::loop_at(const cpu::Program& program, uint32_t start) {
  const auto [known, is_new] = loops_.try_emplace({&program, start});
  Loop& loop = known->second;
  if (!is_new) return loop;
  const ir::Module& module = program.module;
  const std::vector<ir::Block>& blocks = program.function.blocks;
  std::set<ir::Value> inside;
  std::vector<ir::Value> open;
  for (const ir::Block& block : std::span(blocks).subspan(start)) {
    inside.insert(block.ops.begin(), block.ops.end());
    std::ranges::copy_if(block.ops, std::back_inserter(open), [&](ir::Value each) {
      return module[each].code == Code::Branch || module[each].code == Code::Discard;
    });
    if (std::ranges::contains(block.repeats, start)) break;
  }
  while (!open.empty()) {
    const ir::Value value = open.back();
    open.pop_back();
    if (inside.erase(value) == 0) continue;
    const ir::Op& op = module[value];
    open.insert(open.end(), op.operands.begin(), op.operands.end());
    if (op.code == Code::Phi && std::ranges::contains(blocks[start].ops, value))
      loop.phis.push_back(value);
    const bool reads =
        op.code == Code::Load || op.code == Code::Atomic || ir::takes_handle(op.code);
    const bool is_shared = (reads && may_be_written(module, op)) ||
                           (op.code >= Code::Derivative && op.code <= Code::WavePrefix) ||
                           op.code == Code::Fetch;
    loop.waits_for_others |= is_shared;
    loop.reads_changing |= is_shared || op.code == Code::Load;
  }
  return loop;
}

std::optional<EndlessLoops::Stuck> EndlessLoops::repeated(const cpu::Wave& wave, uint32_t start,
                                                          cpu::Mask lanes) {
  // Before that, few loops are looked at. By then, the group's other waves have had several turns.
  constexpr uint64_t kFirstRound = 64, kRoundsForOthers = 8192;
  std::map<uint32_t, Seen>& own = waves_[&wave];
  own.erase(own.upper_bound(start), own.end());
  Seen& seen = own[start];
  if (++seen.rounds < kFirstRound) return std::nullopt;
  const Loop& loop = loop_at(wave.program(), start);
  cpu::Mask same =
      (!loop.reads_changing || seen.changes == changes_) ? lanes & seen.lanes & ~wave.helpers() : 0;
  for (size_t each = 0; same != 0 && each < loop.phis.size(); ++each) {
    const cpu::Row &now = wave.row_at(wave.program().arrival_of(loop.phis[each])),
                   &then = seen.rows[each * 2];
    const bool is_wide = wave.module()[loop.phis[each]].width == ir::Width::Wide;
    for (const uint32_t lane : cpu::Lanes{same})
      same &= (is_wide ? now.wide(lane) == then.wide(lane) : now[lane] == then[lane])
                  ? same
                  : ~cpu::only_lane(lane);
  }
  if (same != 0 && (!loop.waits_for_others || (same == (lanes & ~wave.helpers()) &&
                                               seen.rounds - seen.saved_at >= kRoundsForOthers)))
    return Stuck{.lane = *cpu::Lanes{same}, .can_be_freed = loop.waits_for_others};
  if (!std::has_single_bit(seen.rounds)) return std::nullopt;
  seen = {.rounds = seen.rounds, .saved_at = seen.rounds, .changes = changes_, .lanes = lanes};
  for (const ir::Value phi : loop.phis) {
    for (const uint32_t half : {0, 1})
      seen.rows.push_back(wave.row_at(wave.program().arrival_of(phi) + half));
  }
  return std::nullopt;
}

}  // namespace fp::watch
