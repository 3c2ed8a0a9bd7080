// frameproof capture: runs a program and writes a capture of it.
#include "cli/capture_flags.h"
#include "cli/capture_run.h"
#include "report/output.h"

#include "report/seal_report.h"

namespace fp {
namespace {

class Capture : public Command {
  void declare(Usage& usage) override {
    usage.option("-o,--output", "FILE", request_.output, "The file to write").required = true;
    declare_settings(usage, request_.flags);
    usage.json_flag(json_);
    usage.program(request_.words);
    usage.example("capture -o game.frame --frame 300 --quit -- game.exe -windowed");
    usage.example("capture -o test.frame --whole-run -- compute_test.exe");
    usage.example("capture -o hang.frame --breadcrumbs -- game.exe");
    usage.example("capture -o inputs.frame --before 3fa9c2 --keep-last -- game.exe");
  }

  ExitCode run() override {
    const RunResult result = run_with_standins(request_);
    if (!result.why_no_capture.empty()) print_note(result.why_no_capture);
    if (json_) print_sealed_json(result.files);
    const ExitCode code = sealed_exit_code(result.files);
    return code == ExitCode::Fine && result.fell_short ? ExitCode::Incomplete : code;
  }

  RunRequest request_;
  bool json_ = false;
};

const Registration<Capture> capture_registration("capture",
                                                 "Run a program and capture a frame of it");

}  // namespace
}  // namespace fp
