// frameproof info: where a capture came from, how much it holds, and what it lacks.
#include <algorithm>

#include "base/characters.h"
#include "cli/command.h"
#include "report/checkpoint_text.h"
#include "report/output.h"
#include "report/reading_json.h"

namespace fp {
namespace {

constexpr size_t kGapsShown = 20;

constexpr std::pair<const char*, const char*> kMetaLabels[] = {{"program", "program"},
                                                               {"arguments", "arguments"},
                                                               {"api", "API"},
                                                               {"adapter", "adapter"},
                                                               {"driver", "driver"},
                                                               {"runtime", "runtime"},
                                                               {"sdk", "SDK"},
                                                               {"created", "created"},
                                                               {"tool_version", "Frameproof"},
                                                               {"first_frame", "first frame"},
                                                               {"rules", "rules"}};

void print_field(std::string_view label, std::string_view value) {
  print_line(text("{:<13}{}", label, escaped(value)));
}

void print_gaps(const std::vector<GapInfo>& gaps) {
  print_line("");
  Table table({{"GAP"}, {"EVENT", Align::Right}, {"RESOURCE"}, {"REASON"}});
  for (const GapInfo& gap : std::span(gaps).first(std::min(gaps.size(), kGapsShown))) {
    table.add({gap.kind, gap.event ? text("{}", *gap.event) : "",
               gap.resource ? resource_text(*gap.resource, gap.resource_name) : "", gap.reason});
  }
  table.print();
  if (gaps.size() > kGapsShown) {
    print_line(text("and {} more; --json lists them all", gaps.size() - kGapsShown));
  }
}

class Info : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.json_flag(json_);
    usage.example("info game.frame");
  }

  ExitCode run() override {
    const FrameFile file(file_);
    const FileSummary summary = summarise(file);
    json_ ? print_as_json(summary) : print_summary(file, summary);
    return ExitCode::Fine;
  }

  void print_summary(const FrameFile& file, const FileSummary& summary) const {
    print_field("file", text("{} ({}, format {})", file_.string(), size_text(summary.file_bytes),
                             summary.format_version));
    if (!file.pages_are_checked()) {
      print_field("rows", text("not checked for damage: {}",
                               file.format() == 1 ? "format 1 has no checksums"
                                                  : "another program has written to the file"));
    }
    for (const auto& [key, label] : kMetaLabels) {
      const auto found = summary.meta.find(key);
      if (found != summary.meta.end() && !found->second.empty()) print_field(label, found->second);
    }
    print_line("");
    for (const auto& [table, rows] : summary.counts) print_field(table, std::to_string(rows));
    if (!summary.gaps.empty()) print_gaps(summary.gaps);
  }
};

const Registration<Info> info_registration("info", "Summarise a capture, and list its gaps");

}  // namespace
}  // namespace fp
