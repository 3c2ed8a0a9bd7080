// Runs the geometry shader, with a lane for each instance of each primitive.
#include "base/error.h"
#include "cpu/stages.h"

namespace fp::cpu {
namespace {

class GeometryStage : private StageHost {
 public:
  GeometryStage(const DrawRun& run, Geometry& taken)
      : run_(run), taken_(taken), module_(run.pipeline.shader(Stage::Geometry)->module) {
    constexpr uint32_t kMostInstances = 32, kMostVertices = 1024;
    if (module_.instances > kMostInstances || module_.most_vertices > kMostVertices)
      unknowable("its geometry shader makes more than any runtime allows");
    for (uint32_t stream = 0; stream < kMostStreams; ++stream)
      made_.emplace_back(module_, module_.output_corners, stream);
  }

  void run(const GeometryTaker& next) {
    const uint64_t runs = taken_.primitives() * module_.instances;
    for (uint64_t first = 0; first < runs; first += kLanes) {
      run_.workers.run(1, false, [&](Desk& desk, uint64_t) {
        shade(run_.wave(desk, Stage::Geometry), first, first_lanes(runs - first));
      });
      for (Geometry& each : made_) {
        if (!each.is_full() && first + kLanes < runs) continue;
        if (each.primitives() > 0) next(each);
        each.clear();
      }
    }
  }

 private:
  struct Strips {
    std::vector<uint32_t> open;
    std::vector<uint32_t> indices;
  };

  void shade(Wave& wave, uint64_t first, Mask lanes) {
    using enum ir::System;
    run_.call.check_time();
    wave.host = this;
    ShelfPlace& shelf =
        wave.shelf(ir::Shelf::Vertices) = {.stride = taken_.stride, .entries = taken_.corners};
    for (const uint32_t lane : Lanes{lanes}) {
      const uint64_t primitive = (first + lane) / module_.instances;
      shelf.first[lane] = taken_.words.data();
      shelf.indices[lane] = &taken_.indices[primitive * taken_.corners];
      wave.system(Thread)[lane] = wave.system(GeometryInstance)[lane] =
          (first + lane) % module_.instances;
      wave.system(Primitive)[lane] = taken_.origins[primitive].primitive;
      wave.system(Instance)[lane] = taken_.origins[primitive].instance;
    }
    emitted_ = {};
    wave.run_all(lanes);
    for (Geometry& made : made_) {
      for (const uint32_t lane : Lanes{lanes}) {
        const Strips strips = std::exchange(strips_[made.stream][lane], {});
        made.indices.insert(made.indices.end(), strips.indices.begin(), strips.indices.end());
        made.origins.resize(made.indices.size() / made.corners,
                            taken_.origins[(first + lane) / module_.instances]);
      }
    }
  }

  void emit(const Wave& wave, uint32_t stream, Mask lanes) override {
    if (stream >= kMostStreams) return;
    Geometry& made = made_[stream];
    for (const uint32_t lane : Lanes{lanes}) {
      if (emitted_[lane] == module_.most_vertices) continue;
      ++emitted_[lane];
      auto& [open, indices] = strips_[stream][lane];
      made.take_vertex(open.emplace_back(made.add_vertices(1)), wave, lane);
      if (open.size() < made.corners) continue;
      indices.insert(indices.end(), open.end() - made.corners, open.end());
      // Every other triangle is turned round, and keeps the corner that provokes it.
      if (made.corners == 3 && open.size() % 2 == 0)
        std::swap(indices.end()[-2],
                  indices.end()[run_.pipeline.rasteriser.last_provokes ? -3 : -1]);
    }
  }

  void cut(uint32_t stream, Mask lanes) override {
    for (const uint32_t lane : Lanes{stream < kMostStreams ? lanes : 0})
      strips_[stream][lane].open.clear();
  }

  const DrawRun& run_;
  Geometry& taken_;
  const ir::Module& module_;
  std::vector<Geometry> made_;  // By stream.
  std::array<std::array<Strips, kLanes>, kMostStreams> strips_;
  std::array<uint32_t, kLanes> emitted_{};
};

}  // namespace

void shade_primitives(const DrawRun& run, Geometry& primitives, const GeometryTaker& next) {
  GeometryStage(run, primitives).run(next);
}

}  // namespace fp::cpu
