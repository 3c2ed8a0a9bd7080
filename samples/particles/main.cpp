// An ordinary Direct3D 12 program: GPU particles in a small scene. docs/sample.md describes it.
#include <chrono>
#include <cstdio>
#include <optional>
#include <thread>

#include "options.h"
#include "renderer.h"
#include "screenshot.h"
#include "statistics.h"

namespace particles {
namespace {

void show_frame(const Options& options, const Show& show, Device& device, Renderer& renderer) {
  const float aspect =
      static_cast<float>(options.size.width) / static_cast<float>(options.size.height);
  const Camera camera = camera_at(show.time(), aspect);
  const DrawList visible = emitters_to_draw(show, camera, options.cull);

  device.begin_frame();
  renderer.record(show, camera, visible);
  std::optional<Statistics> statistics;
  std::optional<Screenshot> screenshot;
  if (options.statistics) statistics.emplace(device, show, renderer.pools(), visible);
  if (!options.screenshot.empty() && show.frame() == options.frames) screenshot.emplace(device);
  device.submit();
  device.present();

  if (statistics || screenshot) device.wait_until_idle();
  if (statistics) statistics->print();
  if (screenshot) screenshot->save(options.screenshot);
}

void run(const Options& options) {
  Show show(options.seed, options.emitters, options.step);
  const Window window(options.size);
  Device device(window.handle(), options.size);
  device.begin_frame();
  Renderer renderer(device, ShaderFolder(options.shader_folder),
                    {options.race, options.bug, options.nan});
  device.submit();

  const bool endless = options.frames == 0;
  while ((endless || show.frame() < options.frames) && handle_window_messages()) {
    const auto start = std::chrono::steady_clock::now();
    show.advance();
    show_frame(options, show, device, renderer);
    // Someone is watching, so the show must not outrun the clock.
    if (endless) std::this_thread::sleep_until(start + std::chrono::duration<double>(options.step));
  }
  if (!options.screenshot.empty() && show.frame() < options.frames) {
    throw std::runtime_error(
        "no screenshot was saved: the window was closed before the last frame");
  }
}

}  // namespace
}  // namespace particles

int wmain(int argc, wchar_t** argv) {
  try {
    const auto options = particles::parse_options(argc, argv);
    if (!options) return options.error();
    particles::run(*options);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "particles: %s\n", error.what());
    return 1;
  }
}
