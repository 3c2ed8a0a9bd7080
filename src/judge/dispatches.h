// Runs dispatches over bounds, each group on all of its ways, and holds their writes to a
// checkpoint.
#pragma once

#include "cpu/groups.h"
#include "judge/shadow.h"
#include "judge/trial.h"
#include "watch/races.h"

namespace fp::judge {

class DispatchJudge : private Shadow {
 public:
  // `memory` is where the CPU keeps the checkpoint's bytes.
  DispatchJudge(ByteView memory, const Turns& turns, const Precision& precision, Trial& trial)
      : Shadow(precision), memory_(memory), turns_(turns), trial_(trial) {}

  // Memory is left as the likeliest way has it. Throws an Error for an unknown answer at what
  // cannot be run, and past the limits.
  void run(const cpu::Shader& shader, cpu::Call call, cpu::Grid groups, const Author& author,
           bool is_last);
  // After the last.
  void finish();

 private:
  struct Write {
    PlacedWrite placed;
    uint32_t thread = 0;
    uint32_t claim = 0;  // On which anything of it rests.
    bool is_placed_by_claim = false;
  };

  struct Overwritten {
    uint8_t* bytes = nullptr;
    uint32_t size = 0;
    std::array<uint8_t, cpu::kLargestTexel> before{};
  };

  // One run of a group.
  struct Run {
    std::vector<Write> writes;
    std::vector<Overwritten> overwritten;
    std::unordered_map<const uint8_t*, Bounds> left;
  };

  void group_began() override;
  void group_met() override { races_.meet(); }
  void ended(const cpu::Wave& wave) override;
  std::optional<Bounds> recalled(At at, const cpu::Touch& touch) override;
  Bounds changed(At at, const cpu::Touch& touch, const Bounds& place) override;

  void note_race(At at, const cpu::Touch& touch);
  Bounds stored_by(At at, const cpu::Touch& touch, size_t channel);
  void store(At at, const cpu::Touch& touch, const Bounds& place);
  Bounds combine(At at, const cpu::Touch& touch, const Bounds& place);
  uint32_t claim_for(At at, const cpu::Touch& touch, uint32_t amount, uint32_t& found);
  std::optional<uint64_t> offset_of(const cpu::Touch& touch) const;

  void run_group(const cpu::Shader& shader, const cpu::Call& call, cpu::Grid group);
  void settle_ways(std::span<const Run> runs);
  void settle(const Write& write, std::span<const Outcome> outcomes);

  const ByteView memory_;
  const Turns& turns_;
  Trial& trial_;
  cpu::Desk desk_;
  watch::Races races_;
  std::pair<const cpu::Codec*, const Layout*> last_layout_;
  Doubt incomplete_{};  // Some thread may have written elsewhere too.
  Doubt for_all_{};
  std::unordered_map<const uint8_t*, Bounds> left_;          // Only what is not exact.
  std::map<uint64_t, std::pair<uint32_t, Doubt>> counters_;  // Their sizes, by offset.

  // Of the dispatch.
  size_t dispatch_ = 0;
  Author author_;
  bool remembers_ = false;

  // Of the group.
  uint64_t group_ = 0;
  bool is_first_run_ = true;
  Run run_;
  std::vector<Doubt> doubts_;      // By thread.
  std::vector<uint32_t> claimed_;  // How often each has in this run.
  std::map<Claimant, uint32_t> claims_;
  std::unordered_map<const uint8_t*, Bounds> in_group_;
};

}  // namespace fp::judge
