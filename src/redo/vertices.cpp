// Fetches a draw's vertices as one of its stages hands them on.
#include "redo/bench.h"

namespace fp::redo {
namespace {

class VertexTaker : public cpu::Lens {
 public:
  VertexTaker(const ir::Module& maker, uint32_t stream) : maker_(maker), stream_(stream) {
    result.stage = stage_name(maker.stage);
    result.has_indices = maker.stage == Stage::Mesh;
    result.corners = maker.stage == Stage::Vertex   ? 0
                     : maker.stage == Stage::Domain ? 1
                                                    : maker.output_corners;
    for (const ir::Element& each : maker.outputs) {
      if (each.stream != stream) continue;
      const auto writes = [&](const ir::Op& op) {
        const bool is_output =
            op.code == ir::Code::Output ||
            (op.code == ir::Code::Put && op.as<ir::Shelf>() == ir::Shelf::MeshVertices);
        const std::optional<uint64_t> row =
            is_output ? maker.constant(op.operands[0]) : std::nullopt;
        return is_output && (!row || op.place + *row * 4 - each.location < each.components);
      };
      result.columns.push_back({.name = each.name(),
                                .type = each.number == ir::Number::Float ? NumberType::Float
                                        : each.number == ir::Number::Int ? NumberType::Int
                                                                         : NumberType::Uint,
                                .components = each.components,
                                .offset = result.stride,
                                .is_position = each.system == ir::System::Position,
                                .known = maker.has(writes)});
      result.stride += each.components * kWord;
    }
    if (result.stride == 0) unknowable("its {} hands nothing on", result.stage);
  }

  ShadedVertices result;

 private:
  void add_row(const uint32_t* vertex) {
    for (const ir::Element& each : maker_.outputs) {
      if (each.stream == stream_)
        std::ranges::copy(view_bytes(vertex + each.location, each.components * kWord),
                          std::back_inserter(result.rows));
    }
  }

  bool handed_on(const cpu::Geometry& geometry) override {
    if (geometry.maker != &maker_) return true;
    result.truncated |= result.rows.size() +
                            std::max(geometry.indices.size(), geometry.vertices()) * result.stride >
                        kMostVertexBytes;
    if (geometry.stream != stream_ || result.truncated) return false;
    if (maker_.stage != Stage::Vertex) result.corners = geometry.corners;
    const uint32_t first = result.rows.size() / result.stride;
    for (size_t vertex = 0; result.has_indices && vertex < geometry.vertices(); ++vertex)
      add_row(&geometry.words[vertex * geometry.stride]);
    for (const uint32_t index : geometry.indices)
      result.has_indices ? result.indices.push_back(first + index)
                         : add_row(&geometry.words[size_t{index} * geometry.stride]);
    return false;
  }

  const ir::Module& maker_;
  uint32_t stream_;
};

const ir::Module* stage_named(const cpu::Pipeline& pipeline, const std::string& name) {
  for (const Stage stage : {Stage::Mesh, Stage::Geometry, Stage::Domain, Stage::Vertex}) {
    if (pipeline.shader(stage) && (name.empty() || name == stage_name(stage)))
      return &pipeline.shader(stage)->module;
  }
  return nullptr;
}

}  // namespace

ShadedVertices shaded_vertices(Bench& bench, size_t draw, const std::string& stage) {
  // Earlier draws that write only their targets cannot change what this one reads.
  bench.rewind();
  for (size_t work = 0; work < draw; ++work) {
    if (bench.stretch().matters_beyond_targets(work)) bench.run(work);
  }
  ShadedVertices result;
  bench.with_work(draw, {.in_part = true}, [&](Work& work) {
    const ir::Module* maker = stage_named(work.pipeline, stage);
    if (!maker) bad_input("event {} has no stage {}", bench.works()[draw].event, stage);
    VertexTaker taker(
        *maker, maker->stage == Stage::Geometry ? work.pipeline.rasterised_stream.value_or(0) : 0);
    // Drawn as points, it has a row for each index.
    if (maker->stage == Stage::Vertex) work.draw.topology = cpu::Topology::Points;
    work.draw.cuts_lists &= maker->stage != Stage::Vertex;
    work.draw.lens = &taker;
    work.draw.view_mask &= -work.draw.view_mask;
    work.run();
    result = std::move(taker.result);
  });
  return result;
}

}  // namespace fp::redo
