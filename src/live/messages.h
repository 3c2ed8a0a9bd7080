// What a program that has rules or is profiled tells the command line, as it runs.
#pragma once

#include <variant>

#include "ir/stage.h"
#include "model/runtime.h"

namespace fp::live {

// For the user, at once.
struct Note {
  std::string text;
  FP_FIELDS(text)
};

// These are the rules from now on.
struct RulesInForce {
  std::vector<std::string> rules;
  FP_FIELDS(rules)
};

// It has changed a draw or a dispatch, for the first time since it was read.
struct RuleApplied {
  std::string origin;
  std::string rule;
  FP_FIELDS(origin, rule)
};

// A sentence about work that the profile lacks.
struct NotTimed {
  std::string why;
  FP_FIELDS(why)
};

// A draw or a dispatch is put down to the first of these that it has.
constexpr std::array kLastStagesFirst{Stage::Compute,  Stage::Pixel,  Stage::Mesh,
                                      Stage::Geometry, Stage::Domain, Stage::Vertex};

// The shader that a draw or a dispatch is put down to. Stage::Library stands for none.
struct MainShader {
  bool draws = false;
  Stage stage = Stage::Library;
  Hash hash;
  auto operator<=>(const MainShader&) const = default;
  FP_FIELDS(draws, stage, hash.high, hash.low)
};

struct ShaderWork {
  int64_t nanoseconds = 0;
  uint64_t calls = 0;
  uint64_t counted_calls = 0;  // Those whose invocations are known.
  uint64_t invocations = 0;

  ShaderWork& operator+=(const ShaderWork& more) {
    nanoseconds += more.nanoseconds;
    calls += more.calls;
    counted_calls += more.counted_calls;
    invocations += more.invocations;
    return *this;
  }
  FP_FIELDS(nanoseconds, calls, counted_calls, invocations)
};
using WorkByShader = std::map<MainShader, ShaderWork>;

struct TimedSubmission {
  uint64_t frame = 0;  // From 1.
  WorkByShader work;

  void add_call(const MainShader& shader, int64_t nanoseconds,
                std::optional<uint64_t> invocations) {
    work[shader] += {.nanoseconds = std::max<int64_t>(nanoseconds, 0),
                     .calls = 1,
                     .counted_calls = invocations ? 1U : 0U,
                     .invocations = invocations.value_or(0)};
  }
  FP_FIELDS(frame, work)
};

// RanOn is that of a device whose work is timed.
using Message = std::variant<Note, RulesInForce, RuleApplied, NotTimed, RanOn, TimedSubmission>;

}  // namespace fp::live
