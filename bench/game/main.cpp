// A Direct3D 12 program with the shape of a game's frame. It times its own phases.
#include "game/readback.h"
#include "game/renderer.h"
#include "shape/timed_run.h"

namespace fp::bench {
namespace {

void play(Options options) {
  TimedRun timed(options);
  Gpu gpu;
  const std::unique_ptr<Screen> screen = open_screen(gpu.queue(), options.target);
  const Assets assets = load_assets(gpu, options);
  Renderer renderer(gpu, assets, *screen, options);
  timed.run({.update = [&](uint32_t frame) { renderer.update(frame); },
             .descriptors = [&](uint32_t frame) { renderer.copy_descriptors(frame); },
             .record = [&] { renderer.record(); },
             .submit = [&] { renderer.submit(); },
             .present = [&] { screen->present(); },
             .wait = [&] { gpu.wait(); }});
  std::optional<ReadbackSeconds> readback;
  if (options.readback) readback = time_readback(gpu, assets);
  // What Present put on the queue must end before the objects do.
  gpu.signal();
  gpu.wait();
  timed.print(assets.bytes, readback);
}

}  // namespace
}  // namespace fp::bench

int main(int count, char** words) { return fp::bench::run_game(count, words, fp::bench::play); }
