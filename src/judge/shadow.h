// Keeps bounds beside each value as the executor runs a shader. Integers stay exact: where rounding
// could change one, as at a comparison, it makes a choice and steers the wave that way.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "cpu/wave.h"
#include "judge/arithmetic.h"

namespace fp::judge {

// A lane that is not held has exactly the bits that the wave has.
struct BoundsRow {
  cpu::Mask held = 0;
  std::array<Bounds, cpu::kLanes> at;

  void set(uint32_t lane, const Bounds& value) {
    at[lane] = value;
    held = (held & ~cpu::only_lane(lane)) | cpu::Mask{!value.is_plain()} << lane;
  }
  void take(const BoundsRow& from, cpu::Mask lanes) {
    held = (held & ~lanes) | (from.held & lanes);
    for (const uint32_t lane : cpu::Lanes{from.held & lanes}) at[lane] = from.at[lane];
  }
};

// What became of one thread in one run.
struct Fate {
  Doubt doubt{};         // It could also have gone a way that is not followed.
  bool is_lost = false;  // Not even this way is known to be one that it can go.
  uint32_t claim = 0;    // Whose result chose its way.
};

// The subresources of each target that draws over bounds have written. Memory lacks that.
using Drawn = std::map<ObjectId, std::set<uint32_t>>;

class Shadow : public cpu::Watcher {
 public:
  explicit Shadow(const Precision& precision, const Drawn* drawn = nullptr);

  // After the wave is loaded. Its inputs and systems are then exact, until they are given bounds.
  void attach(const cpu::Wave& wave);
  BoundsRow& input(const cpu::Wave& wave, uint32_t location) {
    return state_of(wave).rows[cpu::kInputRows + location];
  }
  BoundsRow& system(const cpu::Wave& wave, ir::System which) {
    return state_of(wave).rows[cpu::kSystemRows + std::to_underlying(which)];
  }

  // These two are of the last run.
  Bounds output(const cpu::Wave& wave, uint32_t location, uint32_t lane);
  Fate fate(const cpu::Wave& wave, uint32_t lane);

  Choices choices;
  const Precision precision;

 protected:
  struct At {
    const cpu::Wave& wave;
    ir::Value value;
    uint32_t lane;

    const ir::Op& op() const { return wave.module()[value]; }
  };

  // These reach memory that threads share. Empty stands for the bytes that are there.
  virtual std::optional<Bounds> recalled(At, const cpu::Touch&) { return std::nullopt; }
  // `place` is of the address. An atomic gives its result.
  virtual Bounds changed(At, const cpu::Touch&, const Bounds& /*place*/) { return {}; }

  Bounds bounds_of(const cpu::Wave& wave, ir::Value value, uint32_t lane) {
    return bounds_in(state_of(wave), wave, value, lane);
  }
  void began(const cpu::Wave& wave, cpu::Mask lanes) override;

 private:
  struct State {
    uint64_t serial = 0;  // Of the program.
    const cpu::Program* program = nullptr;
    std::vector<bool> is_shared;  // By value: whether another thread can come to see it.
    bool is_all_relaxed = false;
    std::vector<BoundsRow> rows;
    std::array<cpu::Mask, ir::kLocations> written{};
    std::array<Fate, cpu::kLanes> fates;
    cpu::Mask lost = 0;
    std::unordered_map<const uint8_t*, Bounds> memory;  // The threads' own.

    BoundsRow& row(ir::Value value) { return rows[program->row_of[value]]; }
    void doubt(uint32_t lane, Doubt why) { fates[lane].doubt = either(fates[lane].doubt, why); }
    void lose(uint32_t lane, Doubt why) {
      fates[lane].doubt = why;
      lost |= cpu::only_lane(lane);
    }
  };

  cpu::Pace pace() const override { return cpu::Pace::Stepwise; }
  void steer(cpu::Wave& wave, ir::Value value, cpu::Mask lanes) override;
  void moved(const cpu::Wave& wave, const cpu::Move& move, cpu::Mask lanes) override;
  void touched(const cpu::Wave& wave, ir::Value value, uint32_t lane,
               const cpu::Touch& touch) override;

  State& state_of(const cpu::Wave& wave) {
    return &wave == last_.first ? *last_.second : *(last_ = {&wave, &states_[&wave]}).second;
  }
  static Bounds bounds_in(State& state, const cpu::Wave& wave, ir::Value value, uint32_t lane) {
    const BoundsRow& row = state.row(value);
    return cpu::has_lane(row.held, lane) ? row.at[lane] : Bounds::exactly(wave.row(value)[lane]);
  }
  static Bounds real_in(State& state, const cpu::Wave& wave, ir::Value value, uint32_t lane);
  // As another lane sees it. `lanes` are those that run.
  static Bounds across(State& state, At at, ir::Value value, uint32_t source, cpu::Mask lanes);
  void give(State& state, cpu::Wave& wave, ir::Value value, uint32_t lane,
            const Bounds& result) const;
  static Crossing crossing_at(Choices& choices, State& state, At at);

  // shadow.cpp
  void compute_floats(State& state, cpu::Wave& wave, ir::Value value, cpu::Mask lanes);
  Bounds computed_integer(State& state, At at);
  Bounds narrowed(State& state, At at);
  Bounds exchanged(State& state, At at, cpu::Mask lanes);
  static void follow_condition(State& state, const cpu::Wave& wave, ir::Value condition,
                               cpu::Mask lanes);
  static void use_stage(State& state, const cpu::Wave& wave, ir::Value value, cpu::Mask lanes);

  // shadow_memory.cpp
  void finish_access(State& state, cpu::Wave& wave, ir::Value value, cpu::Mask lanes);
  static Bounds place_of(State& state, At at);
  bool is_drawn(const cpu::View& view) const;
  void load(State& state, At at, const cpu::Touch& touch);
  std::array<Bounds, 4> sampled(State& state, At at, cpu::Mask lanes) const;

  const Drawn* drawn_;
  Arithmetic arithmetic_, relaxed_;
  std::map<const cpu::Wave*, State> states_;
  std::pair<const cpu::Wave*, State*> last_;
  // Of the access that is running, and of the last one.
  std::array<std::array<BoundsRow, ir::kMostParts>, 2> parts_;
  size_t running_ = 0;
};

}  // namespace fp::judge
