// What a rule says: which events it selects, and what it does to them. docs/edits.md has the
// syntax.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>

#include "base/error.h"
#include "ir/stage.h"

namespace fp::edit {

enum class Verb : uint8_t { Skip, Replace, Set, State, Solid };

// With both of its ends.
struct Interval {
  uint64_t first = 0;
  uint64_t last = 0;

  uint64_t size() const { return last - first + 1; }
};

// An event must meet every part that is not empty, and any one item of each.
struct Selector {
  std::vector<Interval> events, passes, pipelines;
  std::string marker;                                 // In lower case.
  std::map<Stage, std::vector<std::string>> shaders;  // The first digits of hashes, in lower case.
};

using ThreadWindow = std::array<Interval, 3>;

struct Replacement {
  std::string file;
  std::string entry = "main";
  std::optional<Stage> stage;
  ThreadWindow threads{{{0, 63}, {0, 15}, {0, 0}}};  // Those that may print.
};

// It has a name, or else a register and a type.
struct Constant {
  std::string name;
  uint32_t slot = 0;
  uint32_t space = 0;
  uint32_t offset = 0;
  std::string type;
  std::vector<double> values;
};

enum class Blend : uint8_t { Off, Alpha, Premultiplied, Add };
enum class Cull : uint8_t { None, Front, Back };
// In the order that both APIs have.
enum class DepthFunc : uint8_t {
  Never,
  Less,
  Equal,
  LessEqual,
  Greater,
  NotEqual,
  GreaterEqual,
  Always
};

struct FixedState {
  std::optional<Cull> cull;
  std::optional<bool> wireframe;
  std::optional<DepthFunc> depth_func;
  std::optional<bool> depth_test, depth_write, depth_clip, stencil_test;
  std::optional<Blend> blend;
  std::optional<uint8_t> write_mask;
};

using Colour = std::array<double, 4>;

struct Rule {
  std::string text;              // Without its comment.
  std::string origin;            // As "--rule" or "game.rules:3".
  std::filesystem::path folder;  // Where a relative path starts.

  Verb verb{};
  Selector selector;
  Replacement replacement;
  Constant constant;
  FixedState state;
  Colour colour{1, 0, 1, 1};

  // Throws an Error for bad input that names the rule.
  [[noreturn]] void refuse(std::string_view cause) const {
    bad_input("{}: '{}': {}", origin, text, cause);
  }
};

}  // namespace fp::edit
