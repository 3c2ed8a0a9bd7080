#include "small_resources.h"

#include <list>

#include "base/error.h"
#include "watch/run_checker.h"
#include "watch/slicer.h"
#include "watch/tracer.h"

namespace fp::fuzz {
namespace {

// Each register has another kind of view, whatever the shader declares there.
class AnyViews : public cpu::Bindings {
  const cpu::View& view(Stage, const ir::Resource& declared, uint32_t index) override {
    constexpr std::array kFormats{DXGI_FORMAT_R32_UINT, DXGI_FORMAT_R16G16B16A16_FLOAT,
                                  DXGI_FORMAT_BC7_UNORM, DXGI_FORMAT_R8_SNORM,
                                  DXGI_FORMAT_R32G32_SINT};
    constexpr uint32_t kKinds = 20;
    const bool is_texture = ir::is_texture(declared.shape) != (declared.space == 3);
    const auto [known, is_new] = views_.try_emplace({is_texture, index % kKinds});
    cpu::View& view = known->second;
    if (!is_new) return view;
    view = {.resource = ObjectId{views_.size()},
            .codec = cpu::Codec::of(kFormats[index % kFormats.size()]),
            .sampler = {.linear_when_small = true,
                        .linear_when_large = index % 2 == 0,
                        .linear_between_mips = true,
                        .anisotropy = 1 + index % 3 * 7}};
    view.sampler.addressing.fill(static_cast<cpu::Addressing>(1 + index % 5));
    if (!is_texture) {
      view.bytes = filled(view.size = 68);
      view.counter = filled(kWord);
      return view;
    }
    view.is_volume = index % 4 == 1;
    view.mips = 2;
    view.layers = view.is_volume ? 1 : 1 + index % 2 * 5 + index % 3 * 5;
    view.samples = 1;
    for (uint32_t each = 0; each < view.mips * view.layers; ++each) {
      const uint32_t side = each % 2 == 0 ? 3 : 1, depth = view.is_volume ? side : 1;
      const uint64_t blocks = view.codec->is_compressed() ? 1 : side,
                     row = blocks * view.codec->bytes;
      view.levels.push_back({.bytes = filled(row * blocks * depth),
                             .width = side,
                             .height = side,
                             .depth = depth,
                             .row_bytes = row,
                             .slice_bytes = row * blocks});
    }
    return view;
  }

  uint8_t* filled(size_t size) {
    Bytes& bytes = memory_.emplace_back(size);
    for (size_t at = 0; at < size; at += kWord) bytes[at] = at / kWord % 5;
    return bytes.data();
  }

  std::map<std::pair<bool, uint32_t>, cpu::View> views_;
  std::list<Bytes> memory_;
};

void run_watched(const cpu::Shader& shader, cpu::Watcher* watcher) try {
  AnyViews views;
  const cpu::Call call{
      .bindings = &views, .watcher = watcher, .time_limit = std::chrono::milliseconds(20)};
  cpu::Desk desk;
  if (shader.module.stage >= Stage::Compute)
    return cpu::run_group(shader, call, {1, 0, 0}, desk, [](cpu::Wave&) {});
  for (size_t function = 0; function < shader.module.functions.size(); ++function) {
    cpu::Wave& wave = desk.wave(shader.module.stage, function);
    wave.load(shader, function, call);
    wave.run_all(cpu::first_lanes(8), cpu::only_lane(3));
  }
} catch (const Error& error) {
  if (error.code() != ExitCode::Incomplete) throw;
}

}  // namespace

void run_on_small_resources(const cpu::Shader& shader) {
  if (shader.module.stage == Stage::Library) return;
  const cpu::Pipeline pipeline;
  const cpu::Draw draw{.pipeline = &pipeline};
  watch::CheckedSoFar so_far;
  watch::RunChecker checker(so_far, 1);
  watch::Tracer tracer({.stage = shader.module.stage,
                        .id = {shader.module.stage >= Stage::Compute ? shader.module.group[0] : 0},
                        .with_lanes = true});
  watch::Slicer slicer({}, {}, &draw,
                       [](const Invocation& thread) { return thread.id[0] % 8 == 0; });
  for (cpu::Watcher* each : std::array<cpu::Watcher*, 4>{nullptr, &checker, &tracer, &slicer})
    run_watched(shader, each);
}

}  // namespace fp::fuzz
