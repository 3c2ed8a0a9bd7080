// Adds up the times that a running program sends, into a result of `time` with a row for each
// shader.
#pragma once

#include <random>
#include <set>

#include "engine/time_result.h"

namespace fp {

class Profile {
 public:
  // Past this many runs, a median and its quartiles are those of a random sample.
  static constexpr size_t kMostSamples = 1024;

  void add(const std::string& process, const live::Message& message);
  // A run is a frame, or a submission if no work came after a Present.
  TimeResult result(const std::string& program) const;

 private:
  class Samples {
   public:
    void add(int64_t nanoseconds);
    uint64_t count() const { return count_; }
    TimeSpread spread() const;

   private:
    std::vector<int64_t> kept_;
    uint64_t count_ = 0;
    int64_t min_ = INT64_MAX;
    int64_t max_ = 0;
    std::minstd_rand random_;
  };
  struct Runs {
    void add(const live::WorkByShader& run);

    std::map<live::MainShader, std::pair<Samples, live::ShaderWork>> shaders;
    Samples whole;
  };
  void add_times(const std::string& process, const live::TimedSubmission& submission);
  void add_device(const RanOn& on);

  Runs frames_, submissions_;
  // By process and number. Queues finish in any order, so the latest frames may still grow.
  std::map<std::string, std::map<uint64_t, live::WorkByShader>> open_frames_;
  bool has_frames_ = false;
  std::optional<RanOn> ran_on_;
  std::set<std::string> problems_, rules_;
};

}  // namespace fp
