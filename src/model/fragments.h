// What the draws of a pass did to one texel, fragment by fragment.
#pragma once

#include "format/packing.h"

namespace fp {

// Within a region of one slice.
struct TexelPlace {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t sample = 0;
  FP_FIELDS(x, y, sample)
};

// Between the first two and the last, these are the tests in the order in which they apply.
enum class FragmentResult : uint8_t {
  Passed,
  Culled,
  Scissor,
  SampleMask,
  Discard,
  DiscardOrSampleMask,  // Its shader does both, and they leave the same trace.
  DepthBounds,
  Stencil,
  Depth,
  Unknown,
};

// What is not known is empty.
struct Fragment {
  std::optional<uint64_t> primitive;
  std::optional<uint64_t> instance;
  std::optional<double> depth;
  bool front_facing = true;
  FragmentResult result = FragmentResult::Unknown;
  std::vector<double> output;  // The shader's, before any blending or conversion.
  Bytes after;                 // The texel, once this fragment is done.
  FP_FIELDS(primitive, instance, depth, front_facing, result, output, after)
};

struct TexelState {
  Bytes bytes;
  // Of the draw's depth target, if it has them.
  std::optional<double> depth;
  std::optional<uint32_t> stencil;
  bool operator==(const TexelState&) const = default;
  FP_FIELDS(bytes, depth, stencil)
};

struct DrawOverTexel {
  uint64_t event = 0;
  std::optional<uint64_t> command;
  TexelState before;
  TexelState after;
  std::optional<std::vector<Fragment>> fragments;
  std::string note;  // Why anything is not known.
  FP_FIELDS(event, command, before, after, fragments, note)
};

struct FollowedTexel {
  std::vector<DrawOverTexel> draws;
  Bytes last;  // As the whole pass leaves it.
  FP_FIELDS(draws, last)
};

// Fragments are told apart by counting them in a stencil plane.
constexpr uint32_t kMostFragments = 254;

}  // namespace fp
