// The shaders and the fixed state of a draw. Each enumeration has Direct3D's numbers.
#pragma once

#include "cpu/program.h"
#include "cpu/view.h"

namespace fp::cpu {

constexpr size_t kMostTargets = 8;
constexpr size_t kMostStreams = 4;
constexpr uint32_t kMostSamples = 16;

struct Attribute {
  std::string name;
  const Codec* codec = nullptr;
  uint32_t slot = 0;
  uint32_t offset = 0;
  uint32_t location = 0;
  uint32_t components = 0;
  std::optional<uint32_t> instances_per_step;  // Empty if each vertex has its own.
};

// Words that go to a stream's buffer.
struct StreamEntry {
  uint32_t stream = 0;
  uint32_t slot = 0;
  std::optional<uint32_t> location;  // Empty for a gap.
  uint32_t words = 0;
};

enum class Culling : uint8_t { None = 1, Front, Back, Both };

struct DepthBias {
  float constant = 0;
  float clamp = 0;
  float slope = 0;
};

enum class LineShape : uint8_t { Aliased, Antialiased, Wide, Narrow };

struct Rasteriser {
  Culling culling = Culling::Back;
  bool wireframe = false;
  bool front_is_anticlockwise = false;
  bool clips_depth = true;
  bool conservative = false;
  LineShape lines{};
  uint32_t forced_samples = 0;
  DepthBias bias;
  // Direct3D has no choice in these.
  bool depth_from_minus_one = false;  // In clip space.
  bool last_provokes = false;         // A primitive's last corner gives what is flat.
  float line_width = 1;
  std::optional<uint32_t> point_size;  // The location of the output that gives it.
};

enum class StencilChange : uint8_t {
  Keep = 1,
  Zero,
  Replace,
  AddClamped,
  SubtractClamped,
  Invert,
  Add,
  Subtract
};

struct StencilFace {
  Comparison comparison = Comparison::Always;
  StencilChange on_fail = StencilChange::Keep;
  StencilChange on_depth_fail = StencilChange::Keep;
  StencilChange on_pass = StencilChange::Keep;
  uint8_t read_mask = UINT8_MAX;
  uint8_t write_mask = UINT8_MAX;
};

struct Tests {
  bool tests_depth = false;
  bool writes_depth = false;
  bool tests_bounds = false;
  bool tests_stencil = false;
  Comparison comparison = Comparison::Always;
  std::array<StencilFace, 2> faces;  // Front, and back.
};

enum class Factor : uint8_t {
  Zero = 1,
  One,
  Source,
  InverseSource,
  SourceAlpha,
  InverseSourceAlpha,
  TargetAlpha,
  InverseTargetAlpha,
  Target,
  InverseTarget,
  SaturatedAlpha,
  Constant = 14,
  InverseConstant,
  Second,
  InverseSecond,
  SecondAlpha,
  InverseSecondAlpha,
  ConstantAlpha,
  InverseConstantAlpha
};
enum class Equation : uint8_t { Add = 1, Subtract, ReverseSubtract, Least, Greatest };

struct Blend {
  struct Part {
    Factor source = Factor::One;
    Factor target = Factor::Zero;
    Equation equation = Equation::Add;
    bool operator==(const Part&) const = default;
  };

  bool blends = false;
  Part colour, alpha;
  // Bit 2s + t is the result for a source's bit s and a target's bit t.
  std::optional<uint8_t> logic;
  uint8_t write_mask = 0xf;
};

struct ViewOffset {
  uint32_t viewport = 0;
  uint32_t layer = 0;
};

struct Pipeline {
  const Shader* shader(Stage stage) const { return shaders[std::to_underlying(stage)].get(); }

  std::array<std::shared_ptr<const Shader>, std::to_underlying(Stage::Library)> shaders;
  std::vector<Attribute> attributes;
  std::vector<StreamEntry> stream_entries;
  std::array<uint32_t, kMostStreams> stream_strides{};
  std::optional<uint32_t> rasterised_stream = 0;
  Rasteriser rasteriser;
  Tests tests;
  std::array<Blend, kMostTargets> blends;
  bool alpha_to_coverage = false;
  uint32_t sample_mask = UINT32_MAX;
  uint32_t samples = 1;  // Where there is no target.
  std::vector<ViewOffset> views;
  bool masks_views = false;
};

}  // namespace fp::cpu
