// Runs the hull shader, the tessellator and the domain shader, one patch at a time.
#include "base/error.h"
#include "cpu/stages.h"
#include "cpu/tessellator.h"

namespace fp::cpu {
namespace {

class PatchStages {
 public:
  PatchStages(const DrawRun& run, Geometry& patches, const ir::Module& domain)
      : run_(run),
        patches_(patches),
        hull_(run.pipeline.shader(Stage::Hull)->module),
        points_(hull_, 1),
        made_(domain, tessellated_corners(hull_)) {
    constexpr uint32_t kMostControlPoints = 32;
    if (hull_.most_vertices > kMostControlPoints)
      unknowable("its patches have more than {} control points", kMostControlPoints);
    points_.add_vertices(hull_.most_vertices);
  }

  void run(const GeometryTaker& next) {
    for (patch_ = 0; patch_ < patches_.primitives(); ++patch_) {
      run_.call.check_time();
      run_.workers.run(1, false, [&](Desk& desk, uint64_t) {
        shade_domain(desk, divide_patch(hull_, shade_hull(desk)));
      });
      if (!made_.is_full() && patch_ + 1 < patches_.primitives()) continue;
      next(made_);
      made_.clear();
    }
  }

 private:
  static ShelfPlace shelf_of(uint32_t* words, uint32_t stride, uint32_t entries,
                             const uint32_t* indices = nullptr) {
    ShelfPlace shelf{.stride = stride, .entries = entries};
    shelf.first.fill(words);
    shelf.indices.fill(indices);
    return shelf;
  }

  ShelfPlace taken_points() {
    return shelf_of(patches_.words.data(), patches_.stride, patches_.corners,
                    &patches_.indices[patch_ * patches_.corners]);
  }
  ShelfPlace made_points() {
    return hull_.functions[0].blocks.empty()
               ? taken_points()
               : shelf_of(points_.words.data(), points_.stride, hull_.most_vertices);
  }

  Wave& wave_for(Desk& desk, Stage stage, size_t function) {
    Wave& wave = run_.wave(desk, stage, function);
    wave.system(ir::System::Primitive).fill(patches_.origins[patch_].primitive);
    wave.system(ir::System::Instance).fill(patches_.origins[patch_].instance);
    wave.shelf(ir::Shelf::Vertices) = stage == Stage::Hull ? taken_points() : made_points();
    wave.shelf(ir::Shelf::ControlPoints) = made_points();
    wave.shelf(ir::Shelf::Patch) = shelf_of(constants_.data(), constants_.size(), 1);
    return wave;
  }

  Factors shade_hull(Desk& desk) {
    constants_ = {};
    if (!hull_.functions[0].blocks.empty()) {
      Wave& wave = wave_for(desk, Stage::Hull, 0);
      for (uint32_t lane = 0; lane < kLanes; ++lane)
        wave.system(ir::System::Thread)[lane] = wave.system(ir::System::ControlPoint)[lane] = lane;
      wave.run_all(first_lanes(hull_.most_vertices));
      for (uint32_t point = 0; point < hull_.most_vertices; ++point)
        points_.take_vertex(point, wave, point);
    }
    wave_for(desk, Stage::Hull, 1).run_all(1);
    Factors factors;
    for (const ir::Element& each : hull_.patch) {
      const auto factor = std::bit_cast<float>(constants_[each.location]);
      if (each.system == ir::System::EdgeFactor)
        factors.edges[each.index % factors.edges.size()] = factor;
      if (each.system == ir::System::InsideFactor)
        factors.inside[each.index % factors.inside.size()] = factor;
    }
    return factors;
  }

  void shade_domain(Desk& desk, const Tessellation& divided) {
    Wave& wave = wave_for(desk, Stage::Domain, 0);
    const uint32_t base = made_.add_vertices(divided.points.size());
    for (size_t first = 0; first < divided.points.size(); first += kLanes) {
      const Mask lanes = first_lanes(divided.points.size() - first);
      for (const uint32_t lane : Lanes{lanes}) {
        const auto [u, v] = divided.points[first + lane];
        const std::array place{u, v, hull_.domain == ir::Domain::Triangle ? 1 - u - v : 0};
        for (uint32_t axis = 0; axis < place.size(); ++axis)
          wave.system(ir::System::Domain + axis)[lane] = std::bit_cast<uint32_t>(place[axis]);
        wave.system(ir::System::Thread)[lane] = first + lane;
      }
      wave.run_all(lanes);
      for (const uint32_t lane : Lanes{lanes}) made_.take_vertex(base + first + lane, wave, lane);
    }
    for (const uint32_t index : divided.indices) made_.indices.push_back(base + index);
    made_.origins.resize(made_.indices.size() / made_.corners, patches_.origins[patch_]);
  }

  const DrawRun& run_;
  Geometry& patches_;
  const ir::Module& hull_;
  Geometry points_;
  Geometry made_;
  std::array<uint32_t, ir::kLocations> constants_{};
  size_t patch_ = 0;
};

}  // namespace

void tessellate(const DrawRun& run, Geometry& patches, const GeometryTaker& next) {
  const Shader* domain = run.pipeline.shader(Stage::Domain);
  if (!domain) unknowable("its pipeline has no domain shader");
  PatchStages(run, patches, domain->module).run(next);
}

}  // namespace fp::cpu
