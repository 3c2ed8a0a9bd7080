#include "cli/replay_process.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "cli/output.h"
#include "launch/process.h"
#include "launch/scratch_folder.h"
#include "launch/twin.h"

namespace fp {
namespace {

// Names the file that the process makes when its command has ended.
constexpr const char* kReceiptVariable = "FRAMEPROOF_REPLAY_RECEIPT";
// Lies beside that file.
constexpr const char* kReportEnding = "report-ending";

void set_receipt_variable(const std::filesystem::path& value) {
#ifdef _WIN32
  _wputenv_s(std::filesystem::path(kReceiptVariable).c_str(), value.c_str());
#else
  setenv(kReceiptVariable, value.c_str(), /*replace=*/1);
#endif
}

// Debian's libvkd3d asks for an executable stack, which glibc 2.41 grants only as a process starts.
Environment environment_for(const RuntimePlace& runtime) {
  const std::string name = runtime.file.filename().string();
  if (!name.starts_with("libvkd3d.so") && !name.starts_with("libvkd3d-utils.so")) return {};
  const std::string others = variable("GLIBC_TUNABLES");
  return {{"GLIBC_TUNABLES", others + (others.empty() ? "" : ":") + "glibc.rtld.execstack=2"}};
}

int run_self(std::vector<std::string> words, const Environment& added) {
  words.insert(words.begin(), own_executable().string());
  const Interrupts interrupts;
  Process process(words, added);
  return wait_for(process, interrupts, [] {});
}

}  // namespace

ExitCode run_in_replay_process(const std::vector<std::string>& command_line,
                               const RuntimePlace& runtime) {
  const bool in_twin = kThroughWine && runtime.kind != RuntimePlace::Kind::Library;
  const ScratchFolder folder;
  const std::filesystem::path receipt = folder.path() / "ended";
  set_receipt_variable(in_twin ? windows_path(receipt) : receipt.string());
  flush_output();
  // Wine reads Linux paths too, and a report then names each file as it was typed.
  const int code =
      in_twin ? run_windows_twin(command_line) : run_self(command_line, environment_for(runtime));
  constexpr int kFailed = static_cast<int>(ExitCode::RuntimeFailed);
  if (code >= 0 && code < kFailed && std::filesystem::exists(receipt))
    return static_cast<ExitCode>(code);
  std::string ending;
  std::getline(std::ifstream(folder.path() / kReportEnding, std::ios::binary), ending, '\0');
  if (code != kFailed) {
    runtime_failed("the replay's process ended with code {}, before the replay did{}{}", code,
                   ending.empty() ? "" : "\n", ending);
  }
  // A crash or a hang has made its own report.
  if (!ending.empty()) std::fputs((ending + "\n").c_str(), stderr);
  return ExitCode::RuntimeFailed;
}

ReplayProcess::ReplayProcess() : receipt_(variable(kReceiptVariable)) {
  // It is not meant for this process's own children.
  if (is_this_one()) set_receipt_variable({});
}

void ReplayProcess::add_to_failure_report(std::string_view lines) const {
  std::ofstream(receipt_.parent_path() / kReportEnding, std::ios::binary) << lines;
}

ReplayProcess::~ReplayProcess() {
  if (is_this_one()) std::ofstream(receipt_).flush();
}

}  // namespace fp
