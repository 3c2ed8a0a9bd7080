#include "cpu/draw.h"

#include <cstring>

#include "base/error.h"
#include "cpu/stages.h"

namespace fp::cpu {
namespace {

// A primitive is written whole to all of its stream's buffers, or else to none.
void stream_out(const DrawRun& run, const Geometry& geometry) {
  std::array<uint64_t, kMostStreams> used{};
  for (const StreamEntry& entry : run.pipeline.stream_entries)
    used.at(entry.slot) += entry.stream == geometry.stream ? entry.words * kWord : 0;
  std::array<uint64_t, 2> uncounted{};
  auto& [written, all] =
      run.draw.tally ? run.draw.tally->primitives.at(geometry.stream) : uncounted;
  all += geometry.primitives();
  for (size_t primitive = 0; primitive < geometry.primitives(); ++primitive, ++written) {
    std::array<uint32_t, kMostStreams> filled{};
    const auto stride = [&](size_t slot) {
      return std::max<uint64_t>(run.pipeline.stream_strides[slot], used[slot]);
    };
    for (size_t slot = 0; slot < kMostStreams; ++slot) {
      const StreamBuffer& stream = run.draw.streams[slot];
      if (used[slot] == 0 || stream.filled.empty()) continue;
      std::memcpy(&filled[slot], stream.filled.data(), kWord);
      if (filled[slot] + stride(slot) * geometry.corners > stream.buffer.bytes.size()) return;
    }
    for (size_t slot = 0; slot < kMostStreams; ++slot) {
      const StreamBuffer& stream = run.draw.streams[slot];
      if (used[slot] == 0 || stream.filled.empty()) continue;
      for (uint32_t corner = 0; corner < geometry.corners; ++corner, filled[slot] += stride(slot)) {
        uint8_t* to = &stream.buffer.bytes[filled[slot]];
        for (const StreamEntry& entry : run.pipeline.stream_entries) {
          if (entry.slot != slot || entry.stream != geometry.stream) continue;
          if (entry.location && *entry.location + entry.words <= geometry.stride)
            std::memcpy(to, geometry.corner(primitive, corner) + *entry.location,
                        entry.words * kWord);
          to += entry.words * kWord;
        }
      }
      std::memcpy(stream.filled.data(), &filled[slot], kWord);
    }
  }
}

// Only a geometry shader sees the neighbours.
void drop_neighbours(Geometry& geometry) {
  const bool are_lines = geometry.corners == 4;
  size_t kept = 0;
  for (size_t at = 0; at < geometry.indices.size(); ++at) {
    if (are_lines ? at % 4 == 1 || at % 4 == 2 : at % 2 == 0)
      geometry.indices[kept++] = geometry.indices[at];
  }
  geometry.indices.resize(kept);
  geometry.corners /= 2;
}

void hand_on(const DrawRun& run, Geometry& geometry) {
  const Stage stage = geometry.maker->stage;
  if (run.draw.lens && !run.draw.lens->handed_on(geometry)) return;
  const GeometryTaker next = std::bind_front(hand_on, std::cref(run));
  if (stage == Stage::Vertex && run.pipeline.shader(Stage::Hull))
    return tessellate(run, geometry, next);
  if (stage < Stage::Geometry && run.pipeline.shader(Stage::Geometry))
    return shade_primitives(run, geometry, next);
  if (stage == Stage::Vertex && run.draw.topology != Topology::Patches && geometry.corners > 3)
    drop_neighbours(geometry);
  if (!run.pipeline.stream_entries.empty()) stream_out(run, geometry);
  if (geometry.stream == run.pipeline.rasterised_stream && geometry.corners <= 3)
    rasterise(run, geometry);
}

}  // namespace

Wave& DrawRun::wave(Desk& desk, Stage stage, size_t function) const {
  if (!pipeline.shader(stage)) unknowable("its pipeline lacks a {}", stage_words(stage));
  Wave& wave = desk.wave(stage, function);
  wave.load(*pipeline.shader(stage), function, call);
  wave.system(ir::System::View).fill(view);
  return wave;
}

void draw(const Draw& draw, const Call& call, Workers& workers) {
  const Pipeline& pipeline = *draw.pipeline;
  for (uint32_t view = 0; view < std::max<size_t>(pipeline.views.size(), 1); ++view) {
    if (!pipeline.views.empty() && !has_lane(draw.view_mask, view)) continue;
    const DrawRun run{
        .draw = draw, .pipeline = pipeline, .call = call, .workers = workers, .view = view};
    (pipeline.shader(Stage::Mesh) ? shade_meshes : shade_vertices)(
        run, std::bind_front(hand_on, std::cref(run)));
  }
}

}  // namespace fp::cpu
