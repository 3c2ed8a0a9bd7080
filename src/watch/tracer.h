// Writes down one thread's run, instruction by instruction.
#pragma once

#include "watch/descriptions.h"

namespace fp::watch {

class Tracer : public cpu::Watcher {
 public:
  // Of pixels, it follows each fragment in turn. Of other stages, the first thread that fits.
  explicit Tracer(const TraceQuery& query) : query_(query) {}

  bool has_ended() const { return state_ == State::Ended; }
  // That of the thread that began last, if there is one. It is given only once.
  std::optional<ShaderTrace> take();

 private:
  enum class State : uint8_t { Waiting, Running, Ended };

  cpu::Pace pace() const override { return cpu::Pace::Stepwise; }
  void began(const cpu::Wave& wave, cpu::Mask lanes) override;
  void ran(const cpu::Wave& wave, ir::Value value, cpu::Mask lanes) override;
  void touched(const cpu::Wave& wave, ir::Value value, uint32_t lane,
               const cpu::Touch& touch) override;
  void ended(const cpu::Wave& wave) override;

  bool is_wanted(const Invocation& thread) const;
  void add_inputs(cpu::Mask lanes);
  void add_output(const ir::Op& op, cpu::Mask lanes);
  // Null past the limit.
  TracedStep* step_for(const ir::Op& op);
  NamedValue filled(NamedValue named, const cpu::Row& row, cpu::Mask lanes);

  TraceQuery query_;
  State state_{};
  const cpu::Wave* wave_ = nullptr;
  const cpu::Shader* shader_ = nullptr;
  uint32_t lane_ = 0;
  cpu::Mask shown_ = 0;
  ShaderTrace trace_;
  std::optional<uint32_t> instruction_;  // Of the open step.
  size_t lane_values_ = 0;
  uint32_t emitted_ = 0;
  std::map<std::string, size_t> outputs_;
  std::map<Place, Witness> written_;
};

}  // namespace fp::watch
