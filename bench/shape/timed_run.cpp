#include "shape/timed_run.h"

#include <frameproof.h>

#include <algorithm>
#include <iostream>

#include "base/error.h"
#include "shape/memory_use.h"

namespace fp::bench {

void begin_capture() {
  if (!frameproof_begin_capture())
    bad_input("no capture began; start the game with `frameproof run`");
}

void end_capture() { frameproof_end_capture(); }

// The frames are filled now, so that they do not grow the memory that they measure.
TimedRun::TimedRun(const Options& options)
    : options_(options), frames_(options.frames, Frame{.whole = -1}) {}

// Lets two runs take turns, frame by frame, so that a machine's drift meets both alike.
void TimedRun::await_turn() const {
  if (!options_.paced) return;
  std::cout << "ready" << std::endl;
  std::string line;
  if (!std::getline(std::cin, line))
    bad_input("paced=1, but the input ended before the frames did");
}

TimedRun::Frame TimedRun::run_frame(const Phases& phases, uint32_t number) const {
  const bool captured = number == options_.capture;
  Frame frame{};
  Stopwatch whole;
  if (captured) phases.begin_capture();
  Stopwatch phase;
  phases.update(number);
  frame.update = phase.lap();
  phases.descriptors(number);
  frame.descriptors = phase.lap();
  phases.record();
  frame.record = phase.lap();
  phases.submit();
  frame.submit = phase.lap();
  phases.present();
  frame.present = phase.lap();
  phases.wait();
  frame.wait = phase.lap();
  if (captured) phases.end_capture();
  frame.whole = whole.lap();
  frame.resident = static_cast<double>(memory_use().resident);
  return frame;
}

void TimedRun::run(const Phases& phases) {
  loading_ = watch_.lap();
  for (uint32_t number = 1; number <= options_.frames; ++number) {
    await_turn();
    frames_[number - 1] = run_frame(phases, number);
  }
  await_turn();
  peak_ = memory_use().peak;
}

std::string TimedRun::frames_json() const {
  constexpr std::pair<std::string_view, double Frame::*> kColumns[] = {
      {"update", &Frame::update}, {"descriptors", &Frame::descriptors}, {"record", &Frame::record},
      {"submit", &Frame::submit}, {"present", &Frame::present},         {"wait", &Frame::wait},
      {"whole", &Frame::whole},   {"resident", &Frame::resident}};
  std::string members;
  for (const auto& [name, column] : kColumns) {
    std::string values;
    for (const Frame& frame : frames_)
      values += text("{}{}", values.empty() ? "" : ", ", frame.*column);
    members += text("{}\"{}\": [{}]", members.empty() ? "" : ", ", name, values);
  }
  return "{" + members + "}";
}

void TimedRun::print(uint64_t data_bytes, const std::optional<ReadbackSeconds>& readback) const {
  std::string more;
  if (readback) {
    more = text(R"("readback": {{"allocating": {}, "copying": {}}}, )", readback->allocating,
                readback->copying);
  }
  std::cout << text(R"({{"options": {}, "data_bytes": {}, "loading": {}, "longest_frame": {}, )"
                    R"("peak_resident": {}, {}"frames": {}}})",
                    options_json(options_), data_bytes, loading_,
                    std::ranges::max(frames_, {}, &Frame::whole).whole, peak_, more, frames_json())
            << std::endl;
}

int run_game(int count, char** words, void (*game)(Options)) {
  try {
    game(read_options({words + 1, words + count}));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "game: " << error.what() << '\n';
    const auto* const ours = dynamic_cast<const Error*>(&error);
    return std::to_underlying(ours ? ours->code() : ExitCode::RuntimeFailed);
  }
}

}  // namespace fp::bench
