// A Vulkan program with the shape of a game's frame. It times its own phases.
#include "shape/timed_run.h"
#include "vulkan_game/renderdoc.h"
#include "vulkan_game/renderer.h"

namespace fp::bench {
namespace {

void play(Options options) {
  TimedRun timed(options);
  const Gpu gpu(options);
  // So that the report says whether frames were presented.
  options.headless = gpu.surface() ? 1 : 0;
  Screen screen(gpu, options.target);
  const Assets assets = load_assets(gpu, options);
  Renderer renderer(gpu, assets, screen, options);
  Phases phases{.update = [&](uint32_t frame) { renderer.update(frame); },
                .descriptors = [&](uint32_t frame) { renderer.write_descriptors(frame); },
                .record = [&] { renderer.record(); },
                .submit = [&] { renderer.submit(); },
                .present = [&] { screen.present(); },
                .wait = [&] { gpu.wait(); }};
  capture_with_renderdoc_if_loaded(phases);
  timed.run(phases);
  std::optional<ReadbackSeconds> readback;
  if (options.readback) readback = time_readback(gpu, assets);
  // What presenting put on the queue must end before the objects do.
  check(vkDeviceWaitIdle(gpu.device()), "waiting for the device");
  timed.print(assets.bytes, readback);
}

}  // namespace
}  // namespace fp::bench

int main(int count, char** words) { return fp::bench::run_game(count, words, fp::bench::play); }
