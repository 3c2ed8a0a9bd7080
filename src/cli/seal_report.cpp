#include "cli/seal_report.h"

#include <algorithm>
#include <ctime>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/disassembler.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "launch/this_process.h"

namespace fp {
namespace {

std::string now_in_utc() {
  const std::time_t now = std::time(nullptr);
  char digits[32]{};
  std::strftime(digits, sizeof digits, "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now));
  return digits;
}

}  // namespace

SealedFile seal_and_tell(const std::filesystem::path& spool, const std::filesystem::path& output,
                         std::map<std::string, std::string> meta,
                         const std::function<bool()>& should_stop,
                         const std::function<void(const SealSummary&)>& before_commit) {
  meta["tool_version"] = tool_version();
  meta["created"] = now_in_utc();
  const SealSummary summary = [&] {
    ProgressBar bar("Sealing");
    return seal(
        spool, output, meta, disassemble_shaders,
        [&](uint64_t done, uint64_t total) {
          if (should_stop && should_stop()) {
            throw Error(ExitCode::Incomplete,
                        text("sealing was interrupted, so {} was not written", output.string()));
          }
          bar.update(done, total);
        },
        before_commit);
  }();
  print_note(text("wrote {}: {}, {}, {}, {}", output.string(), count_text(summary.frames, "frame"),
                  count_text(summary.events, "event"), count_text(summary.passes, "pass", "passes"),
                  count_text(summary.checkpoints, "checkpoint")));
  if (summary.snapshots > 0)
    print_note(text("it holds {}", count_text(summary.snapshots, "snapshot")));
  for (const std::string& report : summary.stalls) print_note(report);
  if (summary.gaps > 0) {
    print_note(text("it has {}; to list them: frameproof sql {} \"SELECT * FROM gaps\"",
                    count_text(summary.gaps, "gap"), shell_word(output.string())));
  }
  return {output, summary};
}

void print_sealed_json(const std::vector<SealedFile>& files) {
  Json captures = Json::array();
  for (const auto& [path, summary] : files) {
    captures.push_back({{"file", path.string()},
                        {"frames", summary.frames},
                        {"events", summary.events},
                        {"passes", summary.passes},
                        {"checkpoints", summary.checkpoints},
                        {"gaps", summary.gaps},
                        {"snapshots", summary.snapshots},
                        {"stalls", summary.stalls.size()}});
  }
  print_json({{"captures", captures}});
}

ExitCode sealed_exit_code(const std::vector<SealedFile>& files) {
  const auto stalled = [](const SealedFile& file) { return !file.summary.stalls.empty(); };
  if (std::ranges::any_of(files, stalled)) return ExitCode::RuntimeFailed;
  const auto has_gaps = [](const SealedFile& file) { return file.summary.gaps > 0; };
  return files.empty() || std::ranges::any_of(files, has_gaps) ? ExitCode::Incomplete
                                                               : ExitCode::Fine;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) || std::string_view("/._-+:").contains(static_cast<char>(letter));
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  if (!kThroughWine) return '"' + word + '"';
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace fp
