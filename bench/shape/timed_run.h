// Runs a game's frames, times their phases, and prints those as JSON.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "shape/options.h"
#include "shape/stopwatch.h"

namespace fp::bench {

// Asks Frameproof for a capture, through its C header.
void begin_capture();
void end_capture();

// In their order. The first two are given the frame's number, from 1.
struct Phases {
  std::function<void(uint32_t)> update, descriptors;
  std::function<void()> record, submit, present, wait;
  // Around the frame that is to be captured.
  std::function<void()> begin_capture = bench::begin_capture, end_capture = bench::end_capture;
};

struct ReadbackSeconds {
  double allocating = 0;
  double copying = 0;  // From the first call on the list until the GPU has finished.
};

// Loading lasts from its making until run().
class TimedRun {
 public:
  // `options` must outlast it.
  explicit TimedRun(const Options& options);

  void run(const Phases& phases);
  void print(uint64_t data_bytes, const std::optional<ReadbackSeconds>& readback) const;

 private:
  struct Frame {
    // In seconds. `whole` also holds the calls that begin and end a capture.
    double update, descriptors, record, submit, present, wait, whole;
    double resident;  // Bytes, at its end.
  };

  void await_turn() const;
  Frame run_frame(const Phases& phases, uint32_t number) const;
  std::string frames_json() const;

  const Options& options_;
  std::vector<Frame> frames_;
  Stopwatch watch_;
  double loading_ = 0;
  uint64_t peak_ = 0;
};

// All of main(): it reads the options, and turns an error into a message and an exit code.
int run_game(int count, char** words, void (*game)(Options));

}  // namespace fp::bench
