// A program with the shape of a game's frame. It times its own phases, and prints them as JSON.
#include <algorithm>
#include <iostream>

#include "base/error.h"
#include "game/readback.h"
#include "game/renderer.h"
#include "game/stopwatch.h"

// After Direct3D's declarations, which choose what <windows.h> brings.
#include <frameproof.h>

namespace fp::bench {
namespace {

struct Frame {
  // In seconds. `whole` also holds the calls that begin and end a capture.
  double update, descriptors, record, submit, present, wait, whole;
  double resident;  // Bytes, at its end.
};

// Lets two runs take turns, frame by frame, so that a machine's drift meets both alike.
void await_turn(const Options& options) {
  if (!options.paced) return;
  std::cout << "ready" << std::endl;
  std::string line;
  if (!std::getline(std::cin, line))
    bad_input("paced=1, but the input ended before the frames did");
}

Frame run_frame(Gpu& gpu, Renderer& renderer, Screen& screen, uint32_t number, bool captured) {
  Frame frame{};
  Stopwatch whole;
  if (captured && !frameproof_begin_capture())
    bad_input("no capture began; start the game with `frameproof run`");
  Stopwatch phase;
  renderer.update(number);
  frame.update = phase.lap();
  renderer.copy_descriptors(number);
  frame.descriptors = phase.lap();
  renderer.record();
  frame.record = phase.lap();
  renderer.submit();
  frame.submit = phase.lap();
  screen.present();
  frame.present = phase.lap();
  gpu.wait();
  frame.wait = phase.lap();
  if (captured) frameproof_end_capture();
  frame.whole = whole.lap();
  frame.resident = static_cast<double>(memory_use().resident);
  return frame;
}

std::string frames_json(const std::vector<Frame>& frames) {
  constexpr std::pair<std::string_view, double Frame::*> kColumns[] = {
      {"update", &Frame::update}, {"descriptors", &Frame::descriptors}, {"record", &Frame::record},
      {"submit", &Frame::submit}, {"present", &Frame::present},         {"wait", &Frame::wait},
      {"whole", &Frame::whole},   {"resident", &Frame::resident}};
  std::string members;
  for (const auto& [name, column] : kColumns) {
    std::string values;
    for (const Frame& frame : frames)
      values += text("{}{}", values.empty() ? "" : ", ", frame.*column);
    members += text("{}\"{}\": [{}]", members.empty() ? "" : ", ", name, values);
  }
  return "{" + members + "}";
}

void run(const Options& options) {
  // Filled now, so that it does not grow the memory that it measures.
  std::vector<Frame> frames(options.frames, Frame{.whole = -1});
  Stopwatch watch;
  Gpu gpu;
  const std::unique_ptr<Screen> screen = open_screen(gpu.queue(), options.target);
  const Assets assets = load_assets(gpu, options);
  Renderer renderer(gpu, assets, *screen, options);
  const double loading = watch.lap();

  for (uint32_t number = 1; number <= options.frames; ++number) {
    await_turn(options);
    frames[number - 1] = run_frame(gpu, renderer, *screen, number, number == options.capture);
  }
  await_turn(options);
  const uint64_t peak = memory_use().peak;
  std::string more;
  if (options.readback) {
    const ReadbackSeconds seconds = time_readback(gpu, assets);
    more = text(R"("readback": {{"allocating": {}, "copying": {}}}, )", seconds.allocating,
                seconds.copying);
  }
  // What Present put on the queue must end before the objects do.
  gpu.signal();
  gpu.wait();
  std::cout << text(R"({{"options": {}, "data_bytes": {}, "loading": {}, "longest_frame": {}, )"
                    R"("peak_resident": {}, {}"frames": {}}})",
                    options_json(options), assets.bytes, loading,
                    std::ranges::max(frames, {}, &Frame::whole).whole, peak, more,
                    frames_json(frames))
            << std::endl;
}

}  // namespace
}  // namespace fp::bench

int main(int count, char** words) {
  try {
    fp::bench::run(fp::bench::read_options({words + 1, words + count}));
  } catch (const std::exception& error) {
    std::cerr << "game: " << error.what() << '\n';
    const auto* const ours = dynamic_cast<const fp::Error*>(&error);
    return std::to_underlying(ours ? ours->code() : fp::ExitCode::RuntimeFailed);
  }
}
