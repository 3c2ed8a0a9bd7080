// Watches draws and dispatches for faults. A bad read is certain only once its value has an effect,
// since compilers load both sides of a choice and then throw one away.
#pragma once

#include "model/findings.h"
#include "watch/endless_loops.h"
#include "watch/flow.h"
#include "watch/races.h"

namespace fp::watch {

// What lasts from call to call.
struct CheckedSoFar {
  Findings findings;
  Races races;
  std::vector<int64_t> events{0};  // By Races::call().
};

// Of one call. At a loop that never ends, it throws an Error for an unknown answer.
class RunChecker : public Flow {
 public:
  RunChecker(CheckedSoFar& so_far, int64_t event);

 private:
  struct Suspicion {
    FindingKind kind{};
    bool certain = false;  // If it has an effect.
    ObjectId resource = ObjectId::None;
    int64_t earlier = 0;
  };
  struct Suspect {
    Finding finding;
    bool is_told = false;
  };

  Tag joined(Tag first, Tag second) override;
  Tag read(At at, const cpu::Touch& touch, std::optional<Tag> stored) override;
  void written(At at, const cpu::Touch& touch, Tag value, Tag way) override;
  void output(At at, Tag value, Tag way) override;
  Tag made_nan(At at, Tag operands) override;
  Tag made_number(Tag operands) override { return is_nan(operands) ? 0 : operands; }

  void group_began() override;
  void began(const cpu::Wave& wave, cpu::Mask lanes) override;
  void ran(const cpu::Wave& wave, ir::Value value, cpu::Mask lanes) override;
  void used(const cpu::Wave& wave, ir::Value value, uint32_t lane, ir::Value handle) override;
  void repeated(const cpu::Wave& wave, uint32_t block, cpu::Mask lanes) override;
  void group_met() override { so_far_.races.meet(); }
  void ran_too_long(const cpu::Wave& wave, uint32_t block, cpu::Mask lanes) override;

  bool is_nan(Tag tag) const { return suspects_[tag].finding.kind == FindingKind::Nan; }
  // `message` is only called for the first of its sort.
  Tag suspect(At at, Suspicion suspicion, const std::function<std::string()>& message);
  void tell(Tag tag, ObjectId written = ObjectId::None);
  void tell_effect(At at, std::span<const ir::Value> values, Tag value, Tag way, ObjectId written);
  Tag outside(At at, const cpu::Touch& touch);
  Tag race(At at, const cpu::Touch& touch);
  const std::vector<bool>& surely_used(const ir::Module& module);

  CheckedSoFar& so_far_;
  int64_t event_;
  std::vector<Suspect> suspects_{1};
  std::map<std::tuple<const cpu::Shader*, ir::Value, FindingKind, bool, ObjectId>, Tag> known_;
  std::map<const ir::Module*, std::vector<bool>> surely_used_;
  std::map<const ir::Module*, bool> has_atomics_;
  std::vector<std::pair<cpu::Touch, uint64_t>>
      atomics_;  // Of the running operation, with what they found.
  EndlessLoops loops_;
};

}  // namespace fp::watch
