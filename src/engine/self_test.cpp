#include "engine/self_test.h"

#include <sstream>

#include "base/files.h"
#include "base/text.h"
#include "engine/backends.h"
#include "engine/verify.h"
#include "inspect/checkpoints.h"
#include "inspect/json_rows.h"
#include "launch/twin.h"

namespace fp {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr std::chrono::seconds kTimeForSelfTestStep{120};

struct SelfTestProgram {
  std::string name;
  std::string file;
  Words flags;
  Words arguments;
};

std::vector<SelfTestProgram> self_test_programs() {
  std::vector<SelfTestProgram> all{
      {"the sample", "particles.exe", {"--frame", "10", "--quit"}, {"--size", "320x180"}}};
  for (const char* scene :
       {"chain", "every_kind_of_transfer", "every_sample", "unbounded_table",
        "layouts_beside_legacy_states", "render_pass_over_three_lists",
        "records_that_are_written_in_an_open_query", "waiter_submitted_before_its_signaller"})
    all.push_back({scene, "scenes.exe", {}, {scene}});
  all.push_back(
      {"ten_times_the_budget", "scenes.exe", {"--budget", "1MiB"}, {"ten_times_the_budget"}});
  return all;
}

// What a scene says of itself, one line of JSON at a time.
struct SceneStatements {
  explicit SceneStatements(const fs::path& file) {
    std::istringstream lines(fs::exists(file) ? read_file(file) : "");
    for (std::string line; std::getline(lines, line);) {
      const Json said = Json::parse(line, nullptr, /*allow_exceptions=*/false);
      if (said.contains("skip")) skip = said["skip"];
      if (said.contains("checkpoint")) checkpoints.push_back(said["checkpoint"].back());
      finished |= said.contains("finished");
    }
  }

  std::string skip;
  Words checkpoints;  // Their bytes, in hexadecimal.
  bool finished = false;
};

// A capture that replays may still be wrong, so it is held to values that the scene worked out.
void hold_to_statements(const FrameFile& file, const SceneStatements& said) {
  if (!said.finished) runtime_failed("the scene did not finish");
  const std::vector<CheckpointInfo> found = list_checkpoints(file);
  if (found.size() != said.checkpoints.size())
    runtime_failed("it has {} checkpoints, and should have {}", found.size(),
                   said.checkpoints.size());
  for (size_t i = 0; i < found.size(); ++i) {
    if (hex_text(file.blob(found[i].blob)) != said.checkpoints[i])
      runtime_failed("checkpoint {} does not hold what the scene computed", found[i].id);
  }
}

SelfTestCase run_case(const SelfTestProgram& program, const std::string& runtime) {
  const ScratchFolder scratch;
  const fs::path& folder = scratch.path();
  const fs::path output = folder / "test.frame";
  fs::copy_file(sample_file(program.file), folder / program.file);
  Words command{own_executable().string(), "capture", "-o", output.string()};
  if (!runtime.empty()) command.insert(command.end(), {"--runtime", runtime});
  command.insert(command.end(), program.flags.begin(), program.flags.end());
  command.insert(command.end(), {"--", (folder / program.file).string()});
  command.insert(command.end(), program.arguments.begin(), program.arguments.end());
  const std::optional<int> code =
      Child(command, {{"SCENE_STATEMENTS", windows_path(folder / "said")}}, folder / "log")
          .wait(kTimeForSelfTestStep);

  const SceneStatements said(folder / "said");
  if (!said.skip.empty()) return {program.name, SelfTestCase::Outcome::Skipped, said.skip};
  try {
    if (!code) runtime_failed("the capture did not end within {} s", kTimeForSelfTestStep.count());
    if (code != 0) runtime_failed("the capture exited with code {}", *code);
    if (program.file == "scenes.exe") hold_to_statements(FrameFile(output), said);
    const Verification verified =
        Worker(default_backend(), {runtime}, {.quiet = true, .time_limit = kTimeForSelfTestStep})
            .run(VerifyJob{output.string()});
    const std::string counts =
        text("{} of {} checkpoints replay bit for bit", verified.count(Verdict::Identical),
             verified.checkpoints.size());
    if (const ExitCode verdict = verified.exit_code(/*strict=*/false); verdict != ExitCode::Fine)
      runtime_failed("{}, and verify exits with code {}", counts, std::to_underlying(verdict));
    return {program.name, SelfTestCase::Outcome::Passed, counts};
  } catch (const Error& error) {
    return {program.name, SelfTestCase::Outcome::Failed, error.what(), read_file(folder / "log")};
  }
}

}  // namespace

void run_self_test(const std::string& runtime,
                   const std::function<void(const SelfTestCase&)>& each) {
  for (const SelfTestProgram& program : self_test_programs()) each(run_case(program, runtime));
}

}  // namespace fp
