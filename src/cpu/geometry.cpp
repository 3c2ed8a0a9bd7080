#include "cpu/geometry.h"

#include "cpu/wave.h"

namespace fp::cpu {

uint32_t stride_for(const std::vector<ir::Element>& elements) {
  uint32_t stride = 4;
  for (const ir::Element& each : elements) stride = std::max(stride, each.location / 4 * 4 + 4);
  return stride;
}

bool Geometry::is_full() const {
  constexpr size_t kMostAtOnce = 16384;
  return vertices() >= kMostAtOnce || primitives() >= kMostAtOnce;
}

uint32_t Geometry::add_vertices(size_t count) {
  const size_t first = vertices();
  words.resize(words.size() + count * stride);
  return first;
}

void Geometry::take_vertex(uint32_t index, const Wave& wave, uint32_t lane) {
  uint32_t* const vertex = &words[size_t{index} * stride];
  for (const ir::Element& each : maker->outputs) {
    for (uint32_t location = each.location; location < each.location + each.components; ++location)
      vertex[location] = wave.output(location)[lane];
  }
}

void Geometry::clear() {
  words.clear();
  primitive_words.clear();
  indices.clear();
  origins.clear();
  vertex_ids.clear();
}

}  // namespace fp::cpu
