// frameproof check: faults that a capture shows with no GPU.

#include "base/characters.h"
#include "base/text.h"
#include "cli/asking.h"
#include "engine/backends.h"
#include "engine/check_report.h"
#include "engine/difference.h"
#include "report/json_text.h"
#include "report/output.h"
#include "report/trace_text.h"
#include "store/frame_file.h"

namespace fp {
namespace {

void print_finding(const Json& finding) {
  const uint64_t count = finding["count"];
  print_facts({{finding["certain"] == true ? "Certain" : "Possible", plain_text(finding["kind"])},
               {"Event", named_id(finding["event"], finding["call"])},
               {"Earlier", named_id(finding["earlier_event"], finding["earlier_call"])},
               {"Markers", path_text(finding["markers"])},
               {"Resource", named_id(finding["resource"], finding["resource_name"])},
               {"Shader", plain_text(finding["shader"])},
               {"Thread", thread_text(finding)},
               {"At", code_text(finding)},
               {"Repeats", count > 1 ? text("at {}, up to {}", count_text(count - 1, "more event"),
                                            plain_text(finding["last_event"]))
                                     : ""},
               {"Why", plain_text(finding["message"])}});
  print_line("");
}

void print_run(const Json& run) {
  if (run.is_null())
    return print_line(
        "Not checked: what shaders do as they run, such as the index that picks a descriptor; "
        "--run checks that.");
  print_line(text("Ran on the CPU: {}.",
                  count_text(run["draws"], "draw or dispatch", "draws or dispatches")));
  if (const Json& left_out = run["left_out"]; !left_out.empty())
    print_line(escaped(text("Not run to their end: {}. First, {}.", left_out.size(),
                            plain_text(left_out[0]["reason"]))));
}

void print_findings(const Json& report, bool is_filtered) {
  for (const Json& finding : report["findings"]) print_finding(finding);
  const uint64_t certain = report["certain"];
  const uint64_t possible = report["possible"];
  print_line(text("{} in {}{}.",
                  certain + possible == 0 ? "No finding"
                                          : text("{} certain and {}", certain,
                                                 count_text(possible, "possible finding")),
                  count_text(report["checked"]["events"], "event"),
                  certain + possible > report["findings"].size() ? "; --limit shows more" : ""));
  const uint64_t searched = report["checked"]["checkpoints"];
  const uint64_t checkpoints = report["checkpoints"];
  print_line(text(
      "Searched for NaNs, infinities and counters: {} of {}.{}", searched,
      count_text(checkpoints, "checkpoint"),
      searched == checkpoints ? ""
      : is_filtered
          ? " The others hold no floats, or the filter leaves them out."
          : " The others hold integers, normalised values, or bytes that no view gives a type."));
  print_run(report["run"]);
  if (const uint64_t count = report["draws_checked_in_part"];
      count > 0 && report["run"].is_null()) {
    print_line(text("Not checked: all that {} can reach, as through an unbounded array.",
                    count_text(count, "draw or dispatch", "draws or dispatches")));
  }
  if (report["enhanced_barriers"] == true) print_line("Not checked: enhanced barriers.");
  if (report["debug_layer"] == false)
    print_line(
        "Not checked: the debug layer was asked for, but the runtime had none to listen to.");
  if (const uint64_t gaps = report["gaps"]; gaps > 0) {
    print_line(text("The capture has {}; `frameproof info` says why.", count_text(gaps, "gap")));
  }
}

class Check : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.option("--kind", "KIND", kinds_,
                 "Only descriptors, sync, values, shaders or debug_layer, or one kind, as nan");
    usage.option(
        "--shader", "HASH[-HASH]", shaders_,
        "Only draws and dispatches with a shader whose hash starts so, or is in the range");
    usage.flag("--compute", filter_.compute_only, "Only dispatches");
    usage.flag("--certain", filter_.certain_only, "Leave out the findings that are only possible");
    usage.option("--limit", "N", limit_, "How many findings to show (50)");
    usage.flag("--run", runs_, "Run the shaders on the CPU too, and watch each thread");
    cpu_.declare(usage);
    usage.json_flag(json_);
    usage.example("check game.frame");
    usage.example("check game.frame --run --certain");
    usage.example("check game.frame --compute --shader 00-7f --kind sync");
  }

  ExitCode run() override {
    for (const std::string& list : kinds_) filter_.add_kinds(list);
    for (const std::string& list : shaders_) filter_.add_shaders(list);
    const FrameFile file(file_);
    const auto run_shaders = [&](const CheckJob& job) {
      return cpu_.worker().run(backend_of(file), job);
    };
    const Json report =
        check_report(file, filter_, limit_, runs_ ? ShaderRunner(run_shaders) : nullptr);
    cpu_.bar().erase();
    json_ ? print_json(report) : print_findings(report, filter_.limits_events() || !kinds_.empty());
    if (report["certain"] != 0 || report["possible"] != 0) return ExitCode::Difference;
    const bool nothing = report["checked"]["events"] == 0;
    if (nothing && filter_.limits_events()) {
      print_note("no draw or dispatch passes the filter; `frameproof shaders` lists the hashes");
    }
    return nothing || report["gaps"] != 0 || (runs_ && !report["run"]["left_out"].empty())
               ? ExitCode::Incomplete
               : ExitCode::Fine;
  }

  std::vector<std::string> kinds_, shaders_;
  CheckFilter filter_;
  uint64_t limit_ = 50;
  bool runs_ = false;
  CpuFlags cpu_;
};

const Registration<Check> check_registration("check",
                                             "Find bad descriptors, missing barriers and NaNs");

}  // namespace
}  // namespace fp
