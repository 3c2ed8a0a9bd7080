// frameproof capture and run: run a program with the tool loaded, and write its captures.
#include "cli/capture_flags.h"
#include "cli/capture_run.h"
#include "report/output.h"
#include "report/seal_report.h"

namespace fp {
namespace {

class ProgramCommand : public Command {
 protected:
  void declare_the_rest(Usage& usage) {
    declare_settings(usage, request_.flags);
    usage.json_flag(json_);
    usage.program(request_.words);
  }

  RunResult run_and_tell() const {
    RunResult result = run_with_standins(request_);
    if (!result.why_no_capture.empty()) print_note(result.why_no_capture);
    if (json_) print_sealed_json(result.files);
    return result;
  }

  RunRequest request_;
};

class Capture : public ProgramCommand {
  void declare(Usage& usage) override {
    usage.option("-o,--output", "FILE", request_.output, "The file to write").required = true;
    declare_the_rest(usage);
    usage.example("capture -o game.frame --frame 300 --quit -- game.exe -windowed");
    usage.example("capture -o cube.frame --frame 10 --quit -- vkcube");
    usage.example("capture -o test.frame --whole-run -- compute_test.exe");
    usage.example("capture -o hang.frame --breadcrumbs -- game.exe");
    usage.example("capture -o inputs.frame --before 3fa9c2 --keep-last -- game.exe");
  }

  ExitCode run() override {
    const RunResult result = run_and_tell();
    const ExitCode code = sealed_exit_code(result.files);
    return code == ExitCode::Fine && result.fell_short ? ExitCode::Incomplete : code;
  }
};

class RunProgram : public ProgramCommand {
  void declare(Usage& usage) override {
    usage.option("-o,--output", "FILE", request_.output, "The first capture (PROGRAM-1.frame)");
    declare_the_rest(usage);
    usage.example("run -- game.exe");
    usage.example("run --rules game.rules -- game.exe");
    usage.example("run --profile times.json -- vkcube");
    usage.example("run --folder ~/captures -- %command%");
  }

  ExitCode run() override { return static_cast<ExitCode>(run_and_tell().program_exit_code); }
};

const Registration<Capture> capture_registration("capture",
                                                 "Run a program and capture a frame of it");
const Registration<RunProgram> run_registration("run",
                                                "Run a program, ready to capture at a trigger");

}  // namespace

}  // namespace fp
