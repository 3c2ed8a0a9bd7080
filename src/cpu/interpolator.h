// Gives a pixel shader its inputs, for a wave of quads.
#pragma once

#include "cpu/triangle_setup.h"

namespace fp::cpu {

constexpr uint32_t kQuads = kLanes / 4;

// Two pixels by two, row by row.
struct Quad {
  const Triangle* triangle = nullptr;
  int32_t x = 0;
  int32_t y = 0;
  U4 covered{};         // A bit for each sample, by the rasteriser.
  U4 alive{};           // Those that have failed nothing so far.
  uint32_t sample = 0;  // Where the shader runs for each.
};

bool is_same_semantic(const ir::Element& first, const ir::Element& second);

// One location of the pixel shader's inputs.
struct Link {
  enum class From : uint8_t { Vertices, Primitive, System };

  uint32_t location = 0;
  From from{};
  uint32_t source = 0;  // A location, or a component.
  const ir::Element* element = nullptr;
};

Link link_for(const Geometry& geometry, const ir::Element& input, uint32_t component);
// Whether the shader asks to run for each sample of a pixel.
bool wants_each_sample(const Program& program);

class Interpolator : public StageHost {
 public:
  Interpolator(const DrawRun& run, const Canvas& canvas, const Geometry& geometry,
               const Program& program);

  bool runs_for_each_sample() const { return runs_for_each_sample_; }
  // The quads must last while the wave runs.
  void fill(Wave& wave, std::span<const Quad> quads);

 private:
  // Of a quad's four pixels.
  struct Weights {
    F4 x, y, w;
    std::array<F4, 2> perspective, linear;
  };

  Weights weights_at(const Quad& quad, F4 right, F4 down) const;
  Weights weights_for(const Quad& quad, ir::Spot spot) const;
  F4 value_of(const Link& link, const Quad& quad, const Weights& weights) const;
  F4 system_value(const Link& link, const Quad& quad, const Weights& weights) const;
  void name_pixels(Wave& wave, uint32_t index) const;
  uint32_t evaluate(uint32_t lane, uint32_t location, ir::Evaluation where, uint32_t first,
                    uint32_t second) override;

  const DrawRun& run_;
  const Canvas& canvas_;
  const Geometry& geometry_;
  std::vector<Link> all_;
  std::array<std::vector<Link>, 3> read_;  // Those that the program reads, by their spot.
  bool runs_for_each_sample_ = false;
  bool reads_systems_ = false;
  std::span<const Quad> quads_;
};

}  // namespace fp::cpu
