// Assembles a draw's primitives from its buffers, and runs the vertex shader.
#include <cstring>

#include "base/error.h"
#include "cpu/stages.h"

namespace fp::cpu {
namespace {

// How a run of vertices with no cut in it makes primitives.
struct Assembly {
  uint32_t corners = 0;
  uint32_t step = 0;

  uint32_t primitives(uint32_t vertices) const {
    return vertices < corners ? 0 : (vertices - corners) / step + 1;
  }
};

Assembly assembly_of(const Draw& draw) {
  // In the order of Topology.
  constexpr Assembly kAll[]{{1, 1}, {2, 2}, {2, 1}, {3, 3}, {3, 1},
                            {3, 1}, {4, 4}, {4, 1}, {6, 6}, {6, 2}};
  const uint32_t points = std::max(draw.control_points, 1U);
  return draw.topology == Topology::Patches ? Assembly{points, points}
                                            : kAll[std::to_underlying(draw.topology)];
}

// Every other triangle of a strip is turned round, and keeps its first corner.
uint32_t corner_place(Topology topology, Assembly assembly, uint32_t primitive, uint32_t count,
                      uint32_t corner) {
  const uint32_t first = primitive * assembly.step;
  const bool is_turned = primitive % 2 != 0;
  if (topology == Topology::TriangleFan) return corner == 2 ? 0 : first + 1 + corner;
  if (topology == Topology::TriangleStrip && is_turned) return first + (3 - corner) % 3;
  if (topology != Topology::TriangleStripWithNeighbours) return first + corner;
  const uint32_t before = primitive == 0 ? 1 : first - 2,
                 after = first + (primitive + 1 == count ? 5 : 6);
  return std::array{
      first, before, first + 2, after, first + 4, first + 3}[is_turned ? (6 - corner) % 6 : corner];
}

// How far to turn a primitive's corners round, so that its newest vertex comes last.
uint32_t turn_to_newest(Topology topology, uint32_t primitive) {
  if (topology == Topology::TriangleFan) return 2;
  if (primitive % 2 == 0) return 0;
  return topology == Topology::TriangleStrip                 ? 2
         : topology == Topology::TriangleStripWithNeighbours ? 4
                                                             : 0;
}

class VertexStage {
 public:
  VertexStage(const DrawRun& run, const Shader& shader, const GeometryTaker& next)
      : run_(run),
        draw_(run.draw),
        shader_(shader),
        next_(next),
        assembly_(assembly_of(draw_)),
        geometry_(shader.module, assembly_.corners),
        seen_(draw_.indices
                  ? std::min(std::bit_ceil(std::min(draw_.vertices, kMostSeen)) * 2, kMostSeen)
                  : 8) {}

  void run() {
    const bool can_cut = draw_.indices && draw_.cut_index &&
                         (draw_.cuts_lists || assembly_.step < assembly_.corners);
    for (instance_ = 0; instance_ < draw_.instances && draw_.vertices > 0; ++instance_) {
      if (instance_ % kMostSeen == 0) run_.call.check_time();
      primitive_ = 0;
      for (uint64_t first = 0, end = 0; first < draw_.vertices; first = end + 1) {
        for (end = can_cut ? first : draw_.vertices;
             end < draw_.vertices && id_at(end) != *draw_.cut_index;)
          ++end;
        assemble(first, end - first);
      }
    }
    flush();
  }

 private:
  static constexpr uint32_t kMostSeen = 4096;

  // Past the buffer's end, indices are 0.
  uint32_t id_at(uint32_t place) const {
    if (!draw_.indices) return place;
    const auto& [bytes, size, resource, first] = *draw_.indices;
    const uint64_t offset = (uint64_t{draw_.first_index} + place) * size;
    uint32_t index = 0;
    if (offset + size <= bytes.size())
      size == kWord ? std::memcpy(&index, &bytes[offset], kWord)
      : size == 1   ? std::memcpy(&index, &bytes[offset], 1)
                    : std::memcpy(&index, &bytes[offset], sizeof(uint16_t));
    return index;
  }

  void assemble(uint32_t first, uint32_t vertices) {
    const uint32_t count = assembly_.primitives(vertices);
    for (uint32_t each = 0; each < count; ++each) {
      uint32_t corner =
          run_.pipeline.rasteriser.last_provokes ? turn_to_newest(draw_.topology, each) : 0;
      for (uint32_t left = assembly_.corners; left > 0; --left) {
        geometry_.indices.push_back(vertex_for(
            id_at(first + corner_place(draw_.topology, assembly_, each, count, corner))));
        if (++corner == assembly_.corners) corner = 0;
      }
      geometry_.origins.push_back({.primitive = primitive_++, .instance = instance_});
      if (geometry_.is_full()) flush();
    }
  }

  // One that was met lately is shaded only once.
  uint32_t vertex_for(uint32_t id) {
    uint32_t& index = seen_[id & (seen_.size() - 1)];
    if (index < instances_.size() && geometry_.vertex_ids[index] == id &&
        instances_[index] == instance_)
      return index;
    geometry_.vertex_ids.push_back(id);
    instances_.push_back(instance_);
    return index = instances_.size() - 1;
  }

  void flush() {
    if (instances_.empty()) return;
    run_.call.check_time();
    constexpr size_t kInJob = 8 * kLanes;
    geometry_.add_vertices(instances_.size());
    run_.workers.run(align_up(instances_.size(), kInJob) / kInJob,
                     run_.call.may_share_out(&shader_), [&](Desk& desk, uint64_t job) {
                       Wave& wave = run_.wave(desk, Stage::Vertex);
                       for (size_t first = job * kInJob;
                            first < std::min((job + 1) * kInJob, instances_.size());
                            first += kLanes)
                         shade(wave, first);
                     });
    next_(geometry_);
    geometry_.clear();
    geometry_.corners = assembly_.corners;
    instances_.clear();
  }

  void shade(Wave& wave, size_t first) {
    using enum ir::System;
    const Mask lanes = first_lanes(instances_.size() - first);
    for (const uint32_t lane : Lanes{lanes}) {
      wave.system(Thread)[lane] = wave.system(Vertex)[lane] = geometry_.vertex_ids[first + lane];
      wave.system(Instance)[lane] = instances_[first + lane];
    }
    wave.system(FirstVertex).fill(draw_.first_vertex);
    wave.system(FirstInstance).fill(draw_.first_instance);
    for (const ir::Element& each : shader_.module.inputs) {
      for (uint32_t i = 0; i < each.components; ++i)
        wave.input(each.location + i) = wave.system(each.system);
    }
    for (const Attribute& attribute : run_.pipeline.attributes) fetch(wave, attribute, lanes);
    wave.run_all(lanes);
    for (const uint32_t lane : Lanes{lanes}) geometry_.take_vertex(first + lane, wave, lane);
  }

  void fetch(Wave& wave, const Attribute& attribute, Mask lanes) const {
    const ByteView bytes = attribute.slot < draw_.vertex_buffers.size()
                               ? draw_.vertex_buffers[attribute.slot].bytes
                               : ByteView();
    for (const uint32_t lane : Lanes{lanes}) {
      const uint64_t offset =
          attribute_offset(draw_, attribute, wave.system(ir::System::Vertex)[lane],
                           wave.system(ir::System::Instance)[lane]);
      const bool is_inside =
          offset < bytes.size() && attribute.codec->bytes <= bytes.size() - offset;
      const U4 channels =
          is_inside ? attribute.codec->read(&bytes[offset]) : attribute.codec->absent;
      for (uint32_t i = 0; i < attribute.components; ++i)
        wave.input(attribute.location + i)[lane] = channels[i];
    }
  }

  const DrawRun& run_;
  const Draw& draw_;
  const Shader& shader_;
  const GeometryTaker& next_;
  const Assembly assembly_;
  Geometry geometry_;
  std::vector<uint32_t> instances_;  // Of each vertex.
  std::vector<uint32_t> seen_;
  uint32_t instance_ = 0;
  uint32_t primitive_ = 0;
};

}  // namespace

uint64_t attribute_offset(const Draw& draw, const Attribute& attribute, uint32_t vertex_id,
                          uint32_t instance) {
  const std::optional<uint32_t> step = attribute.instances_per_step;
  const uint32_t index =
      step ? draw.first_instance + (*step ? instance / *step : 0) : draw.first_vertex + vertex_id;
  return uint64_t{index} * (attribute.slot < draw.vertex_buffers.size()
                                ? draw.vertex_buffers[attribute.slot].stride
                                : 0) +
         attribute.offset;
}

void shade_vertices(const DrawRun& run, const GeometryTaker& next) {
  const Shader* shader = run.pipeline.shader(Stage::Vertex);
  if (!shader) unknowable("its pipeline has no vertex shader");
  VertexStage(run, *shader, next).run();
}

}  // namespace fp::cpu
