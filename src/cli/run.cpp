// frameproof run: runs a program with the tool loaded, and exits as it does.
#include "cli/capture_flags.h"
#include "cli/capture_run.h"
#include "report/output.h"

#include "report/seal_report.h"

namespace fp {
namespace {

class RunProgram : public Command {
  void declare(Usage& usage) override {
    usage.option("-o,--output", "FILE", request_.output, "The first capture (PROGRAM-1.frame)");
    declare_settings(usage, request_.flags);
    usage.json_flag(json_);
    usage.program(request_.words);
    usage.example("run -- game.exe");
    usage.example("run --folder ~/captures -- %command%");
  }

  ExitCode run() override {
    const RunResult result = run_with_standins(request_);
    if (!result.why_no_capture.empty()) print_note(result.why_no_capture);
    if (json_) print_sealed_json(result.files);
    return static_cast<ExitCode>(result.program_exit_code);
  }

  RunRequest request_;
  bool json_ = false;
};

const Registration<RunProgram> run_registration("run",
                                                "Run a program, ready to capture at a trigger");

}  // namespace
}  // namespace fp
