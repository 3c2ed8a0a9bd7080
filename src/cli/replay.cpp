// frameproof replay

#include "base/characters.h"
#include "cli/replaying.h"
#include "engine/backends.h"
#include "engine/ran_on.h"
#include "engine/replay_job.h"
#include "report/coverage_report.h"
#include "report/edit_report.h"
#include "report/output.h"
#include "report/seal_report.h"

namespace fp {
namespace {

class ReplayCommand : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", job_.file, "The capture");
    declare_rules(usage, job_.rules);
    usage.option("-o,--output", "OUT", job_.output,
                 "Write the result as a capture, with checkpoints");
    usage.option("--loop", "N", job_.runs, "Run the frame N times, or with 0 until it is stopped");
    runtime_.declare(usage);
    usage.json_flag(json_);
    usage.example("replay game.frame --loop 1000");
    usage.example("replay game.frame --rule \"skip ps=3fa9\" -o edited.frame");
    usage.example("replay game.frame --rule \"replace event=120 stage=ps file=probe.hlsl\"");
  }

  ExitCode run() override {
    const RuntimeRequest runtime = runtime_.choice();
    if (job_.output && job_.runs != 1)
      bad_input("-o writes one run, so it cannot be used with --loop");
    check_outputs({job_.file}, {job_.output});
    const FrameFile file(job_.file);
    backend_of(file).check_rules(&file, job_.rules);
    const Replayed result = run_with_bar(backend_of(file), runtime, job_);
    if (result.sealed) print_sealed(*result.sealed);
    if (json_) {
      Json report{{"file", job_.file},
                  {"exit_code", static_cast<int>(result.exit_code())},
                  {"captured_on", ran_on_json(captured_on(file))},
                  {"replayed_on", ran_on_json(result.replayed_on)},
                  {"runs", job_.runs},
                  {"output", or_null(job_.output)},
                  {"gaps", result.gaps},
                  {"problems", result.problems}};
      add_edits_json(result.edits, report);
      print_json(report);
    } else {
      print_line(runs_text(captured_on(file), result.replayed_on));
      print_edits(result.edits);
      for (const std::string& problem : result.problems) print_line(escaped(problem));
      if (result.gaps > 0 && !result.sealed) print_line(gaps_text(result.gaps));
      print_line(text("{}: replayed {}", escaped(job_.file), count_text(job_.runs, "time")));
    }
    return result.exit_code();
  }

  ReplayJob job_;
  RuntimeFlags runtime_;
};

const Registration<ReplayCommand> replay_registration("replay",
                                                      "Run a capture, as it is or with edits");

}  // namespace
}  // namespace fp
