// Runs amplification and mesh shaders, one group after another.
#include "base/error.h"
#include "cpu/stages.h"

namespace fp::cpu {
namespace {

class MeshStages : private StageHost {
 public:
  MeshStages(const DrawRun& run, const GeometryTaker& next)
      : run_(run),
        next_(next),
        mesh_(*run.pipeline.shader(Stage::Mesh)),
        made_(mesh_.module, mesh_.module.output_corners) {
    constexpr uint32_t kMostOutputs = 256;
    if (std::max(mesh_.module.most_vertices, mesh_.module.most_primitives) > kMostOutputs)
      unknowable("its mesh shader makes more than any runtime allows");
  }

  void run() {
    if (const Shader* amplification = run_.pipeline.shader(Stage::Amplification)) {
      for_each_group(run_.draw.groups, [&](Grid group) {
        asked_ = {};
        run_one(*amplification, group, [&](Wave& wave) { wave.host = this; });
        for_each_group(asked_, std::bind_front(&MeshStages::shade_mesh, this));
      });
    } else {
      for_each_group(run_.draw.groups, std::bind_front(&MeshStages::shade_mesh, this));
    }
    flush();
  }

 private:
  void for_each_group(Grid groups, const std::function<void(Grid)>& visit) const {
    check_grid(groups);
    for (uint64_t index = 0; index < cells_in(groups); ++index) {
      run_.call.check_time();
      visit(cell_at(groups, index));
    }
  }

  void run_one(const Shader& shader, Grid group, const std::function<void(Wave&)>& prepare) const {
    run_.workers.run(1, false, [&](Desk& desk, uint64_t) {
      run_group(shader, run_.call, group, desk, [&](Wave& wave) {
        wave.system(ir::System::View).fill(run_.view);
        prepare(wave);
      });
    });
  }

  void dispatch_mesh(Grid groups, ByteView payload) override {
    asked_ = groups;
    payload_.assign(payload.begin(), payload.end());
  }

  void shade_mesh(Grid group) {
    constexpr uint32_t kIndexStride = 4;
    const ir::Module& module = mesh_.module;
    const uint32_t base = made_.add_vertices(module.most_vertices);
    std::array<uint32_t, 2> counts{};
    std::vector<uint32_t> indices(size_t{module.most_primitives} * kIndexStride),
        own_words(size_t{module.most_primitives} * made_.primitive_stride);
    run_one(mesh_, group, [&](Wave& wave) {
      const auto lend = [&](ir::Shelf which, uint32_t* words, uint32_t stride, uint32_t entries) {
        (wave.shelf(which) = {.stride = stride, .entries = entries}).first.fill(words);
      };
      lend(ir::Shelf::MeshCounts, counts.data(), counts.size(), 1);
      lend(ir::Shelf::MeshVertices, made_.words.data() + size_t{base} * made_.stride, made_.stride,
           module.most_vertices);
      lend(ir::Shelf::MeshIndices, indices.data(), kIndexStride, module.most_primitives);
      lend(ir::Shelf::MeshPrimitives, own_words.data(), made_.primitive_stride,
           module.most_primitives);
      wave.payload = payload_;
    });
    const uint32_t vertices = std::min(counts[0], module.most_vertices);
    made_.words.resize(size_t{base + vertices} * made_.stride);
    const ir::Element* culls = ir::element_for(module.patch, ir::System::CullPrimitive);
    for (size_t each = 0; each < std::min(counts[1], module.most_primitives); ++each) {
      const std::span corners = std::span(indices).subspan(each * kIndexStride, made_.corners);
      const std::span words =
          std::span(own_words).subspan(each * made_.primitive_stride, made_.primitive_stride);
      if (std::ranges::max(corners) >= vertices || (culls && words[culls->location])) continue;
      for (const uint32_t corner : corners) made_.indices.push_back(base + corner);
      made_.primitive_words.insert(made_.primitive_words.end(), words.begin(), words.end());
      made_.origins.push_back({.primitive = primitives_++});
    }
    if (made_.is_full()) flush();
  }

  void flush() {
    next_(made_);
    made_.clear();
  }

  const DrawRun& run_;
  const GeometryTaker& next_;
  const Shader& mesh_;
  Geometry made_;
  Grid asked_{};
  Bytes payload_;
  uint32_t primitives_ = 0;
};

}  // namespace

void shade_meshes(const DrawRun& run, const GeometryTaker& next) { MeshStages(run, next).run(); }

}  // namespace fp::cpu
