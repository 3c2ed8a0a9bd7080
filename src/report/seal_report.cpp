#include "report/seal_report.h"

#include <algorithm>
#include <ctime>

#include "launch/this_process.h"
#include "report/output.h"

namespace fp {

void print_sealed(const SealedFile& file) {
  const auto& [output, summary] = file;
  print_note(text("wrote {}: {}, {}, {}, {}", output, count_text(summary.frames, "frame"),
                  count_text(summary.events, "event"), count_text(summary.passes, "pass", "passes"),
                  count_text(summary.checkpoints, "checkpoint")));
  if (summary.snapshots > 0)
    print_note(text("it holds {}", count_text(summary.snapshots, "snapshot")));
  for (const std::string& report : summary.stalls) print_note(report);
  if (summary.gaps > 0) {
    print_note(text("it has {}; to list them: frameproof sql {} \"SELECT * FROM gaps\"",
                    count_text(summary.gaps, "gap"), shell_word(output)));
  }
}

void print_sealed_json(const std::vector<SealedFile>& files) {
  Json captures = Json::array();
  for (const auto& [path, summary] : files) {
    captures.push_back({{"file", path},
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
