// frameproof compare
#include <charconv>
#include <cmath>

#include "base/files.h"
#include "cli/asking.h"
#include "inspect/shader_trace.h"
#include "report/compare_report.h"
#include "report/json_text.h"
#include "report/trace_text.h"
#include "store/staged_file.h"

namespace fp {
namespace {

using namespace comparing;

constexpr size_t kMostRuntimes = 8;
constexpr uint32_t kMostRepeats = 1000;

double decibels(const std::string& word) {
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(value) ||
      value < 0)
    bad_input("--min-psnr takes decibels, as 40 or 52.5, and not '{}'", word);
  return value;
}

class Compare : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    runtime_.declare(usage);

    Tolerance& tolerance = settings_.tolerance;
    usage.option("--max-ulps", "N", tolerance.ulps, "Tolerate this error in float formats");
    usage.option("--max-steps", "N", tolerance.steps,
                 "Tolerate this error in normalised and integer formats");
    usage.option("--max-word-error", "N", tolerance.words,
                 "Tolerate this error in a buffer's 32-bit words");
    usage.option("--max-outliers", "N", tolerance.outliers,
                 "Tolerate any error in N texels or words of a checkpoint");
    usage.option("--min-psnr", "DB", psnr_, "Tolerate an image with this PSNR or more");
    usage.flag("--rounding", tolerance.rounding,
               "Tolerate what rounding alone does between the CPU and a GPU");
    judge_.declare(usage);
    usage.flag("--debug", debug_, "With --judge, step through the thread of the first wrong value");
    usage.flag("--strict", settings_.strict,
               "Fail on order-dependent and unexplained differences too");
    usage.option("--repeat", "N", settings_.repeat, "Replay N times on each, to see what varies");
    usage.flag("--no-narrow", no_narrow_, "Do not search the first differing pass for the draw");
    usage.option("--cut", "OUT", cut_, "Write the first differing call as a small capture");
    usage.option("--html", "OUT", html_, "Write a report with pictures");
    usage.flag("--all", all_, "List the identical checkpoints too");
    usage.json_flag(json_);
    usage.example("compare game.frame --runtime old/x64 --runtime new/x64 --html report.html");
    usage.example("compare game.frame --runtime warp --runtime new/x64 --cut draw.frame");
    usage.example("compare game.frame --judge --debug --cut wrong.frame");
    usage.example("compare game.frame --repeat 5 --max-ulps 4 --max-steps 1");
  }

  void check_input() {
    settings_.runtimes = runtime_.choices();
    if (settings_.repeat == 0 || settings_.repeat > kMostRepeats)
      bad_input("--repeat must be from 1 to {}", kMostRepeats);
    if (settings_.runtimes.size() > kMostRuntimes)
      bad_input("compare takes at most {} runtimes", kMostRuntimes);
    settings_.judge = judge_.settings(runtime_);
    if (debug_ && (!settings_.judge || json_))
      bad_input("--debug goes with --judge, and not with --json");
    if (psnr_) settings_.tolerance.psnr = decibels(*psnr_);
    check_outputs({file_}, {cut_, html_});
  }

  ExitCode run() override {
    check_input();
    const FrameFile file(file_);
    ProgressBar bar;
    settings_.progress = bar.updater();
    const Comparison comparison(file, settings_);
    Report report{comparison, first_difference(comparison, !no_narrow_)};
    if (cut_ && report.first) cut_difference(comparison, *cut_, *report.first);
    bar.erase();
    if (cut_ && !report.first) print_note("no difference was found, so no cut was written");
    json_ ? print_report_json(report) : print_report(report, all_);
    if (html_) write_whole_file(*html_, bytes_of_text(report_page(report)));
    if (debug_) debug(file, report.first ? report.first->wrong_value() : nullptr);
    return report.exit_code();
  }

  static void debug(const FrameFile& file, const WrongValue* wrong) {
    if (!wrong || !wrong->author.thread)
      return print_note("no thread wrote a wrong value, so there is none to debug");
    const Author& author = wrong->author;
    const Invocation& thread = *author.thread;
    TraceQuery query{.call = {.event = author.event, .command = author.command},
                     .stage = thread.stage,
                     .id = thread.id,
                     .sample = thread.sample,
                     .layer = author.layer};
    if (thread.stage == Stage::Pixel)
      std::tie(query.instance, query.primitive) = std::tie(thread.instance, thread.primitive);
    const Json trace = trace_json(file, query, CpuFlags().on_cpu(file));
    if (trace["source"] == "unknown")
      return print_note("that thread's run is unknown: " + plain_text(trace["note"]));
    print_line("");
    print_trace(trace, {});
  }

  RuntimeFlags runtime_;
  JudgeFlags judge_;
  bool debug_ = false;
  CompareSettings settings_;
  std::optional<std::string> psnr_;
  std::optional<std::filesystem::path> cut_;
  std::optional<std::filesystem::path> html_;
  bool no_narrow_ = false;
  bool all_ = false;
};

const Registration<Compare> compare_registration("compare",
                                                 "Hold runtimes to the live run and to each other");

}  // namespace
}  // namespace fp
