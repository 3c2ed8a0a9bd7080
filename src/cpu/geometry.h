// Primitives on their way from one stage to the next, some thousands at a time.
#pragma once

#include "ir/module.h"

namespace fp::cpu {

class Wave;

struct Origin {
  uint32_t primitive = 0;
  uint32_t instance = 0;
};

// The words that a vertex with these outputs takes.
uint32_t stride_for(const std::vector<ir::Element>& elements);

struct Geometry {
  Geometry(const ir::Module& maker, uint32_t corners, uint32_t stream = 0)
      : maker(&maker),
        corners(corners),
        stream(stream),
        stride(stride_for(maker.outputs)),
        primitive_stride(maker.stage == Stage::Mesh ? stride_for(maker.patch) : 0) {}

  size_t vertices() const { return words.size() / stride; }
  size_t primitives() const { return origins.size(); }
  bool is_full() const;
  const uint32_t* corner(size_t primitive, uint32_t which) const {
    return &words[size_t{indices[primitive * corners + which]} * stride];
  }
  // Gives the first's index.
  uint32_t add_vertices(size_t count);
  // From the outputs of a wave that has run.
  void take_vertex(uint32_t index, const Wave& wave, uint32_t lane);
  void clear();

  const ir::Module* maker;
  uint32_t corners;
  uint32_t stream;
  uint32_t stride;
  uint32_t primitive_stride;
  std::vector<uint32_t> words;
  std::vector<uint32_t> primitive_words;
  std::vector<uint32_t> indices;
  std::vector<Origin> origins;
  std::vector<uint32_t> vertex_ids;  // Only from a vertex shader.
};

}  // namespace fp::cpu
