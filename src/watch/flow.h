// Carries a tag with each value of each thread: through arithmetic, other lanes, branches and the
// shader's own memory. What a tag means is up to the class that derives from this.
#pragma once

#include <map>
#include <unordered_map>

#include "watch/descriptions.h"

namespace fp::watch {

// 0 for none.
using Tag = uint32_t;

class Flow : public cpu::Watcher {
 protected:
  // One lane at one operation.
  struct At {
    const cpu::Wave& wave;
    ir::Value value;
    uint32_t lane;

    const ir::Op& op() const { return wave.module()[value]; }
  };

  // Of a value that rests on both. They differ, and neither is 0.
  virtual Tag joined(Tag first, Tag second) = 0;
  // What a read gives. `stored` is what came with the last write there, if this has seen one.
  virtual Tag read(At at, const cpu::Touch& touch, std::optional<Tag> stored) = 0;
  // `value` is of what is written, and `way` of its address and the branches that led here.
  virtual void written(At at, const cpu::Touch& touch, Tag value, Tag way) = 0;
  virtual void output(At at, Tag value, Tag way) = 0;
  // What comes from an earlier stage.
  virtual Tag given(At) { return 0; }
  virtual Tag made_nan(At at, Tag operands) = 0;
  // Of a tagged result that is a number, or a truth value.
  virtual Tag made_number(Tag operands) { return operands; }

  Tag join(Tag first, Tag second) {
    return first == 0 || first == second ? second : second == 0 ? first : joined(first, second);
  }
  // Other lanes get no tag. By default all are followed.
  void follow(const cpu::Wave& wave, cpu::Mask lanes) { state_of(wave).followed = lanes; }
  // Of the conditions on which it could have been discarded.
  Tag kept(const cpu::Wave& wave, uint32_t lane) { return state_of(wave).kept[lane]; }

  cpu::Pace pace() const override { return cpu::Pace::Stepwise; }
  void group_began() override { shared_.clear(); }
  void began(const cpu::Wave& wave, cpu::Mask lanes) override;
  void entered(const cpu::Wave& wave, cpu::Mask lanes) override;
  void ran(const cpu::Wave& wave, ir::Value value, cpu::Mask lanes) override;
  void moved(const cpu::Wave& wave, const cpu::Move& move, cpu::Mask lanes) override;
  void touched(const cpu::Wave& wave, ir::Value value, uint32_t lane,
               const cpu::Touch& touch) override;

  bool remembers_resources_ = false;

 private:
  struct TagRow {
    cpu::Mask tagged = 0;
    std::array<Tag, cpu::kLanes> tags;

    Tag operator[](uint32_t lane) const { return cpu::has_lane(tagged, lane) ? tags[lane] : 0; }
    void set(uint32_t lane, Tag tag) {
      tags[lane] = tag;
      tagged = (tagged & ~cpu::only_lane(lane)) | cpu::Mask{tag != 0} << lane;
    }
  };

  struct OpenBranch {
    size_t join = 0;
    Tag tag = 0;
  };

  struct State {
    const cpu::Program* program = nullptr;
    const std::vector<size_t>* joins = nullptr;
    cpu::Mask followed = 0;
    std::vector<TagRow> rows;
    std::array<std::vector<OpenBranch>, cpu::kLanes> branches;
    cpu::Mask in_branch = 0;
    TagRow kept;
    std::unordered_map<const uint8_t*, Tag> memory;

    TagRow& row(ir::Value value) { return rows[program->row_of[value]]; }
    Tag control(uint32_t lane) const {
      return branches[lane].empty() ? 0 : branches[lane].back().tag;
    }
  };

  State& state_of(const cpu::Wave& wave) {
    return &wave == last_.first ? *last_.second : *(last_ = {&wave, &states_[&wave]}).second;
  }
  Tag of_all(State& state, std::span<const ir::Value> values, uint32_t lane);
  Tag of_operands(State& state, At at, cpu::Mask lanes);
  void branch(State& state, const cpu::Wave& wave, ir::Value condition, cpu::Mask lanes);
  void give_results(State& state, const cpu::Wave& wave, ir::Value value, cpu::Mask lanes);

  std::map<const cpu::Wave*, State> states_;
  std::pair<const cpu::Wave*, State*> last_;
  std::map<const cpu::Program*, std::vector<size_t>> joins_;
  std::unordered_map<const uint8_t*, Tag> shared_;
  // Of the operation that is running.
  std::array<TagRow, ir::kMostParts> parts_;
  cpu::Mask touched_ = 0;
};

}  // namespace fp::watch
