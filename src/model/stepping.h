// One run of a shader step by step, and what caused a value.
#pragma once

#include <cmath>
#include "format/ids.h"
#include "format/texel_format.h"
#include "ir/module.h"
#include "model/fragments.h"
#include "model/invocation.h"
#include "model/moment.h"
#include "model/region.h"

namespace fp {

// A texel's sample, or a word of a buffer.
struct Place {
  ObjectId resource = ObjectId::None;
  uint32_t subresource = 0;
  uint64_t x = 0;  // Or the first byte.
  uint32_t y = 0;
  uint32_t slice = 0;  // Of a volume.
  uint32_t sample = 0;

  auto operator<=>(const Place&) const = default;
  FP_FIELDS(resource, subresource, x, y, slice, sample)
};

// An instruction, with its line of the source where that is embedded.
struct CodePlace {
  uint32_t instruction = 0;
  std::string text;
  std::string file;
  uint32_t line = 0;
  std::string source;

  FP_FIELDS(instruction, text, file, line, source)
};

struct MemoryUse {
  enum class Kind : uint8_t { Read, Write, Atomic, Count };
  // An array is the thread's own, or its group's. A target is what a fragment was blended onto.
  enum class Sort : uint8_t { Texel, Word, Constant, Array, Vertex, Target };

  Kind kind{};
  Sort sort{};
  Stage stage{};
  // The register's, for a resource that has one.
  std::optional<ir::Access> access;
  uint32_t space = 0;
  uint32_t index = 0;            // Or a vertex's id.
  std::optional<uint64_t> slot;  // In its heap.
  std::string name;              // Of an array or an attribute.
  uint64_t offset = 0;           // Within the view, or the array.
  std::optional<Place> place;
  bool outside = false;
  ir::Number number{};
  std::vector<uint32_t> words;  // That it read or wrote.

  // Bits of no known type count too, unless they could be a small negative integer.
  bool has_nan() const {
    return std::ranges::any_of(words, [&](uint32_t word) {
      return std::isnan(std::bit_cast<float>(word)) &&
             (number == ir::Number::Float || (number == ir::Number::Bits && word << 10 == 0));
    });
  }

  FP_FIELDS(kind, sort, stage, access, space, index, slot, name, offset, place, outside, number,
            words)
};

struct NamedValue {
  std::string name;
  ir::Number number{};
  bool is_wide = false;
  bool in_source = false;
  uint64_t bits = 0;
  std::vector<std::optional<uint64_t>> lanes;  // Empty for one that did not run the step.

  FP_FIELDS(name, number, is_wide, in_source, bits, lanes)
};

struct TracedStep {
  uint32_t instruction = 0;
  std::vector<NamedValue> values;
  std::vector<MemoryUse> uses;

  FP_FIELDS(instruction, values, uses)
};

// Bytes that a thread left, for the live run to bear out.
struct Witness {
  MemoryUse use;  // It has a place.
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
  Bytes bytes;
  std::optional<uint64_t> offset;  // Of a texel, within its slice.
  bool is_depth = false;
  std::string note;  // Why the live run cannot tell.
  Bytes live;
  std::optional<bool> agrees;

  FP_FIELDS(use, format, bytes, offset, is_depth, note, live, agrees)
};

struct TraceQuery {
  Moment call;
  Stage stage{};
  std::array<uint32_t, 3> id{};
  // Without these, the first that runs; of a pixel's fragments, the last that passes.
  std::optional<uint32_t> instance, primitive;
  uint32_t sample = 0;
  uint32_t layer = 0;
  std::optional<Region> target;  // One slice, which then decides the layer.
  bool with_lanes = false;
  bool checks_others = false;  // The whole call is run, to see who else writes where it does.

  FP_FIELDS(call, stage, id, instance, primitive, sample, layer, target, with_lanes, checks_others)
};

// docs/cpu.md states these.
constexpr size_t kMostTracedSteps = 200'000;
constexpr size_t kMostTracedLanes = 1'000'000;
constexpr size_t kMostWitnesses = 4096;

struct ShaderTrace {
  struct Line {
    std::string text;
    uint32_t file = 0;
    uint32_t line = 0;
    FP_FIELDS(text, file, line)
  };

  Hash shader;
  std::optional<uint64_t> command;
  Invocation thread;
  std::vector<Invocation> lanes;  // Of its wave, or its quad.
  uint32_t lane = 0;
  uint32_t wave_size = 0;
  std::vector<Line> instructions;
  std::vector<std::pair<std::string, std::string>> files;  // Each name and text.
  std::vector<NamedValue> inputs, outputs;
  std::vector<TracedStep> steps;
  uint64_t all_steps = 0;
  std::optional<FragmentResult> result;
  std::vector<std::pair<Invocation, FragmentResult>> fragments;  // All of the draw's there.
  std::vector<Witness> witnesses;
  bool shows_order = false;
  std::string stopped;  // Why it did not end.
  std::string note;     // Why the live run cannot bear it out.

  FP_FIELDS(shader, command, thread, lanes, lane, wave_size, instructions, files, inputs, outputs,
            steps, all_steps, result, fragments, witnesses, shows_order, stopped, note)
};

struct CauseQuery {
  Place place;
  Moment moment;
  // With a moment before a draw: so many of that draw's own fragments have been merged there too.
  uint32_t fragments = 0;

  auto key() const {
    return std::tuple(place, moment.event, moment.after, moment.command, fragments);
  }
  FP_FIELDS(place, moment, fragments)
};

// The last write to a place.
struct Cause {
  struct Input {
    MemoryUse use;
    std::optional<uint32_t> instruction;
    std::optional<Hash> shader;
    uint32_t fragments = 0;  // As in CauseQuery.
    FP_FIELDS(use, instruction, shader, fragments)
  };

  uint64_t first_event = 0;  // Of those that were searched.
  uint64_t event = 0;        // 0 if none of them writes there.
  std::optional<uint64_t> command;
  std::optional<Invocation> thread;
  std::optional<Hash> shader;
  std::optional<CodePlace> written_at;
  std::optional<CodePlace> first_nan;  // Where one was made, on the way to the value.
  std::optional<Invocation> nan_thread;
  MemoryUse written;
  Witness witness;  // As all those events leave the place.
  std::vector<Input> inputs;
  uint64_t all_inputs = 0;
  bool shows_order = false;
  std::string note;  // What is not known.

  FP_FIELDS(first_event, event, command, thread, shader, written_at, first_nan, nan_thread, written,
            witness, inputs, all_inputs, shows_order, note)
};

}  // namespace fp
