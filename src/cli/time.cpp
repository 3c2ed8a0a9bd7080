// frameproof time
#include <charconv>
#include <cmath>
#include <fstream>

#include "cli/replaying.h"
#include "engine/backends.h"
#include "engine/time_job.h"
#include "report/output.h"
#include "report/profile_report.h"
#include "report/slowdown_report.h"
#include "report/time_json.h"
#include "report/time_report.h"

namespace fp {
namespace {

constexpr uint32_t kMostRuns = 10000;

int64_t threshold_from(const std::string& word) {
  double value = -1;
  const char* const end = word.data() + word.size();
  std::string unit(std::from_chars(word.data(), end, value).ptr, end);
  std::erase(unit, ' ');
  const std::map<std::string, double> units{{"", 1e3},   {"ns", 1},   {"us", 1e3},
                                            {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  if (!units.contains(unit) || !(value >= 0 && value <= 1e9))
    bad_input("--threshold takes a time, as 50, 50us or 0.2ms, but got '{}'", word);
  return std::llround(value * units.at(unit));
}

bool is_saved_result(const std::filesystem::path& path) {
  std::string start(256, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  const size_t first = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
  return path.extension() == ".json" || (first != std::string::npos && start[first] == '{');
}

class Time : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", files_, "A capture, or one or two saved results or profiles");
    usage.option("--runs", "N", job_.runs, "Runs for each level of detail (9)");
    usage.option("--warmup", "N", job_.warmup, "Runs before those, which do not count (3)");
    usage.flag("--no-draws", job_.no_draws, "Do not time single draws and dispatches");
    usage.option("--threshold", "TIME", threshold_,
                 "List no event that is shorter, as 50us or 0.2ms");
    usage.option("--count", "N", listing_.count, "The length of the list, or 0 for all (10)");
    usage.option("-o,--output", "OUT", output_, "Save the result as JSON");
    usage.option("--trace", "OUT", trace_, "Write a trace that Perfetto opens");
    usage.flag("--csv", csv_, "Print CSV");
    runtime_.declare(usage);
    usage.json_flag(json_);
    usage.example("time game.frame -o before.json --trace game.trace.json");
    usage.example("time game.frame --runtime old/x64 --runtime new/x64 --threshold 20us");
    usage.example("time before.json after.json --count 5");
  }

  void check_input() {
    if (json_ && csv_) bad_input("--json and --csv cannot be used together; choose one");
    if (job_.runs < 1 || job_.runs > kMostRuns || job_.warmup > kMostRuns)
      bad_input("--runs takes 1 to {0}, and --warmup 0 to {0}", kMostRuns);
    if (threshold_) listing_.threshold = threshold_from(*threshold_);
    saved_ = std::ranges::all_of(files_, is_saved_result);
    const size_t sides = saved_ ? files_.size() : runtime_.choices().size();
    if (!saved_) {
      for (const std::filesystem::path& path : files_) {
        if (!is_saved_result(path)) const FrameFile can_be_read(path);
      }
    }
    if (sides > 2 || (!saved_ && files_.size() > 1))
      bad_input("time takes one capture on one or two runtimes, or one or two saved results");
    if (saved_ && !(runtime_.runtimes.empty() && runtime_.adapters.empty()))
      bad_input("a saved result is not run again, so it takes no --runtime or --adapter");
    if (sides == 2 && (output_ || trace_))
      bad_input("-o and --trace write one result; time each side alone, then compare the two");
    if (sides == 2 && job_.no_draws)
      bad_input("slow-downs are found among the draws, so --no-draws cannot be used here");
    check_outputs(files_, {output_, trace_});
  }

  std::vector<TimeResult> read_saved() const {
    std::vector<TimeResult> sides;
    for (const std::filesystem::path& path : files_) {
      if (sides.emplace_back(read_time_result(path)).events.empty() && files_.size() > 1)
        bad_input("{} has no draw or dispatch; time without --no-draws", path.string());
    }
    if (sides.front().is_profile() || sides.back().is_profile()) check_profiles(sides);
    if (sides.front().capture != sides.back().capture) {
      bad_input("{} and {} are results of different captures; time one capture twice",
                files_[0].string(), files_[1].string());
    }
    return sides;
  }

  void check_profiles(const std::vector<TimeResult>& sides) const {
    const TimeResult &a = sides.front(), &b = sides.back();
    const std::string both = text("{} and {}", files_.front().string(), files_.back().string());
    if (trace_) bad_input("a profile does not keep the order of the work, so it has no trace");
    if (a.is_profile() != b.is_profile())
      bad_input("of {}, one is a profile and one times a capture; compare two of a kind", both);
    if (a.unit != b.unit)
      bad_input("of {}, one counts frames and one submissions; profile one program twice", both);
    if (sides.size() == 2 && shaders_only_in(a, b) == a.events.size())
      bad_input("{} have no shader in common; profile one program twice", both);
  }

  // One after the other, since they may share a GPU.
  std::vector<TimeResult> measure() {
    job_.file = files_[0].string();
    const FrameFile file(files_[0]);
    const std::vector<RuntimeRequest> choices = runtime_.choices();
    std::vector<TimeResult> sides;
    for (const RuntimeRequest& choice : choices) {
      try {
        sides.push_back(run_with_bar(backend_of(file), choice, job_));
      } catch (const Error& error) {
        if (choices.size() == 1) throw;
        throw Error(
            error.code(),
            text("timing on {} failed: {}",
                 choice.runtime.empty() ? "the system's runtime" : choice.runtime, error.what()));
      }
    }
    return sides;
  }

  ExitCode run() override {
    check_input();
    const std::vector<TimeResult> sides = saved_ ? read_saved() : measure();
    return sides.size() == 1 ? report(sides[0]) : report(sides[0], sides[1]);
  }

  ExitCode report(const TimeResult& result) const {
    if (output_) write_json_file(*output_, time_result_json(result));
    if (trace_) write_json_file(*trace_, times_trace(result));
    if (json_) {
      print_json(time_result_json(result));
    } else if (csv_) {
      result.is_profile() ? print_profile_csv(result) : print_times_csv(result);
      for (const std::string& problem : result.problems) print_note(problem);
    } else {
      result.is_profile() ? print_profile(result, listing_) : print_times(result, listing_);
    }
    return result.exit_code();
  }

  ExitCode report(const TimeResult& a, const TimeResult& b) const {
    const ExitCode code = std::max(a.exit_code(), b.exit_code());
    const std::vector<Slowdown> list = slowdowns(a, b, listing_);
    if (json_) {
      Json json = slowdowns_json(a, b, list, code);
      if (a.is_profile()) add_profile_work(a, b, list, json);
      print_json(json);
    } else if (csv_) {
      print_slowdowns_csv(a, b, list);
      for (const TimeResult* side : {&a, &b}) {
        for (const std::string& problem : side->problems) print_note(problem);
      }
    } else {
      a.is_profile() ? print_profile_slowdowns(a, b, list) : print_slowdowns(a, b, list);
    }
    return code;
  }

  std::vector<std::filesystem::path> files_;
  bool saved_ = false;
  TimeJob job_;
  RuntimeFlags runtime_;
  std::optional<std::string> threshold_;
  TimeListing listing_;
  std::optional<std::filesystem::path> output_;
  std::optional<std::filesystem::path> trace_;
  bool csv_ = false;
};

const Registration<Time> time_registration("time", "Measure the GPU's time for each pass and draw");

}  // namespace
}  // namespace fp
