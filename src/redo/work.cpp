#include "redo/work.h"

#include "base/error.h"
#include "model/common_steps.h"
#include "store/frame_file.h"

namespace fp::redo {

Settings settings_for(const FrameFile& file, std::chrono::seconds time_limit) {
  const std::string known = file.meta(steps::kWaveSize);
  // GPUs weigh texels with the least precision that Direct3D allows, and llvmpipe with floats.
  Settings settings{.wave_size = 32,
                    .filter_bits = file.meta("adapter").starts_with("llvmpipe") ? 14U : 8U,
                    .time_limit = time_limit};
  std::from_chars(known.data(), known.data() + known.size(), settings.wave_size);
  settings.wave_size = std::bit_floor(std::clamp(settings.wave_size, 4U, cpu::kLanes));
  return settings;
}

Work::Work(const cpu::Pipeline& pipeline, ActionKind kind, const DrawCounts& counts,
           const Settings& settings, cpu::Workers& workers, Wishes wishes)
    : pipeline(pipeline),
      is_draw(kind == ActionKind::Draw),
      lazy_stage(wishes.in_part ? std::optional(is_draw ? Stage::Pixel : Stage::Compute)
                                : std::nullopt),
      call{.wave_size = settings.wave_size,
           .filter_bits = settings.filter_bits,
           .time_limit = settings.time_limit},
      workers(workers) {
  const auto count = [](std::optional<int64_t> given) {
    return static_cast<uint32_t>(given.value_or(0));
  };
  draw = {.pipeline = &pipeline,
          .vertices = count(counts.vertices),
          .instances = count(counts.instances),
          .first_index = count(counts.first_index),
          .first_vertex = count(counts.first_vertex),
          .first_instance = count(counts.first_instance),
          .groups = {count(counts.x), count(counts.y), count(counts.z)}};
}

void Work::run() {
  if (is_draw) return cpu::draw(draw, call, workers);
  if (!pipeline.shader(Stage::Compute)) unknowable("its pipeline has no compute shader");
  call.on_one_thread = lazy_stage.has_value();
  cpu::dispatch(*pipeline.shader(Stage::Compute), call, draw.groups, workers, groups);
}

}  // namespace fp::redo
