// frameproof diff: what changed from one capture to another.

#include "cli/command.h"
#include "engine/difference.h"
#include "inspect/capture_diff.h"
#include "report/json_text.h"
#include "report/output.h"
#include "store/frame_file.h"

namespace fp {
namespace {

std::string side_text(const Json& change, const std::string& side) {
  const Json& event = change["event_" + side];
  const Json& checkpoint = change["checkpoint_" + side];
  if (event.is_null()) return "no such event";
  const std::string value = change[side].is_null() ? "none" : plain_text(change[side]);
  return text("event {}: {}", plain_text(event),
              checkpoint.is_null() ? value : "checkpoint " + plain_text(checkpoint));
}

void print_diff(const Json& diff, uint64_t limit) {
  for (const Json& change : diff["changes"]) {
    print_facts({{"Change", text("{}: {}", plain_text(change["kind"]), plain_text(change["what"]))},
                 {"Call", plain_text(change["call"])},
                 {"Markers", path_text(change["markers"])},
                 {"A", side_text(change, "a")},
                 {"B", side_text(change, "b")}});
    print_line("");
  }
  if (diff["total"].is_null()) {
    return print_line(text("More than {}; --limit shows more.",
                           count_text(most_counted_changes(limit), "change")));
  }
  print_line(text("{} in {} and {}{}.",
                  diff["same"] == true ? "No change" : count_text(diff["total"], "change"),
                  count_text(diff["compared"]["events"], "event"),
                  count_text(diff["compared"]["checkpoints"], "checkpoint"),
                  diff["total"] == diff["changes"].size() ? "" : "; --limit shows more"));
}

class Diff : public Command {
  void declare(Usage& usage) override {
    usage.positional("A", a_, "A capture");
    usage.positional("B", b_, "Another");
    usage.option("--limit", "N", limit_, "How many changes to show (1)");
    usage.json_flag(json_);
    usage.example("diff good.frame bad.frame");
    usage.example("diff good.frame bad.frame --limit 20 --json");
  }

  ExitCode run() override {
    const FrameFile a(a_);
    const Json diff = diff_json(a, FrameFile(b_), limit_);
    json_ ? print_json(diff) : print_diff(diff, limit_);
    if (diff["same"] == false) return ExitCode::Difference;
    return diff["compared"]["events"] == 0 ? ExitCode::Incomplete : ExitCode::Fine;
  }

  std::filesystem::path a_, b_;
  uint64_t limit_ = 1;
};

const Registration<Diff> diff_registration("diff", "Find the first change between two captures");

}  // namespace
}  // namespace fp
