// Runs one draw, from its buffers to its targets.
#pragma once

#include "cpu/geometry.h"
#include "cpu/groups.h"
#include "cpu/pipeline.h"
#include "model/fragments.h"

namespace fp::cpu {

enum class Topology : uint8_t {
  Points,
  Lines,
  LineStrip,
  Triangles,
  TriangleStrip,
  TriangleFan,
  LinesWithNeighbours,
  LineStripWithNeighbours,
  TrianglesWithNeighbours,
  TriangleStripWithNeighbours,
  Patches
};

// Without its right and its bottom edge.
struct Rect {
  int32_t left = 0;
  int32_t top = 0;
  int32_t right = 0;
  int32_t bottom = 0;

  bool empty() const { return left >= right || top >= bottom; }
  bool holds(int32_t x, int32_t y) const {
    return left <= x && x < right && top <= y && y < bottom;
  }
  Rect operator&(const Rect& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
};

inline Rect rect_of(const Level& level) {
  return {0, 0, static_cast<int32_t>(level.width), static_cast<int32_t>(level.height)};
}

struct Viewport {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
  float front = 0;  // Depths.
  float back = 1;
};

struct BoundBuffer {
  std::span<uint8_t> bytes;
  uint32_t stride = 0;
  ObjectId resource = ObjectId::None;
  uint64_t first = 0;  // Within the resource.
};

struct StreamBuffer {
  BoundBuffer buffer;
  std::span<uint8_t> filled;  // A word, or nothing.
};

struct SamplePlace {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t layer = 0;
  uint32_t sample = 0;

  bool operator==(const SamplePlace&) const = default;
};

// What became of one sample of a fragment.
struct SampleFate {
  SamplePlace place;
  const Geometry* geometry = nullptr;
  size_t primitive = 0;  // Within that.
  bool front_facing = true;
  double depth = 0;  // As the target would hold it.
  FragmentResult result{};
  const Wave* wave = nullptr;  // Null if no shader ran for it.
  uint32_t lane = 0;
};

// Looks into a draw.
class Lens {
 public:
  virtual ~Lens() = default;

  // What each stage hands on. False ends the draw's work on it.
  virtual bool handed_on(const Geometry&) { return true; }
  // Once the targets have it. Samples of different pixels may come on different threads.
  virtual void decided(const SampleFate&) {}

  bool wants_samples = false;
  bool wants_rejected = false;  // What is culled, or outside the scissor.
  // Nothing outside it is drawn, and each wave has one primitive.
  std::optional<Rect> window;
};

// What queries count.
struct Tally {
  std::atomic<uint64_t> samples = 0;
  std::array<std::array<uint64_t, 2>, kMostStreams> primitives{};  // Those written, and all.
};

struct Draw {
  const Pipeline* pipeline = nullptr;
  Lens* lens = nullptr;
  Tally* tally = nullptr;

  Topology topology{};
  uint32_t control_points = 0;
  std::vector<BoundBuffer> vertex_buffers;  // By slot.
  std::optional<BoundBuffer> indices;
  std::optional<uint32_t> cut_index;
  bool cuts_lists = false;  // That index does not only end strips.
  uint32_t vertices = 0;
  uint32_t instances = 0;
  uint32_t first_index = 0;
  uint32_t first_vertex = 0;
  uint32_t first_instance = 0;
  Grid groups{};  // In place of all those, for a mesh shader.
  std::array<StreamBuffer, kMostStreams> streams;

  std::vector<Viewport> viewports;
  std::vector<Rect> scissors;
  std::vector<std::array<int8_t, 2>> sample_positions;  // Empty for the standard ones.
  std::optional<DepthBias> bias;
  std::optional<std::array<float, 2>> depth_limits;  // Of fragments, in place of the viewport's.
  uint32_t view_mask = UINT32_MAX;

  std::array<const View*, kMostTargets> targets{};
  const View* depth = nullptr;
  const View* stencil = nullptr;
  bool depth_is_read_only = false;
  bool stencil_is_read_only = false;
  std::array<uint8_t, 2> stencil_references{};  // Front, and back.
  std::array<float, 2> depth_bounds{0, 1};
  F4 blend_factor{};
};

// Throws an Error for an unknown answer at what cannot be run, and past the limits.
void draw(const Draw& draw, const Call& call, Workers& workers);

// Where a vertex's attribute lies in its buffer.
uint64_t attribute_offset(const Draw& draw, const Attribute& attribute, uint32_t vertex_id,
                          uint32_t instance);

}  // namespace fp::cpu
