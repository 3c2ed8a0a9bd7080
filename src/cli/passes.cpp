// frameproof passes: each pass, and the checkpoints that it left.
#include "cli/command.h"
#include "report/checkpoint_text.h"
#include "report/output.h"
#include "report/reading_json.h"

namespace fp {
namespace {

void print_passes(const std::vector<PassInfo>& passes) {
  Table table({{"PASS", Align::Right},
               {"EVENTS", Align::Right},
               {"DRAWS", Align::Right},
               {"MARKER"},
               {"CHECKPOINT", Align::Right},
               {"RESOURCE"},
               {"FORMAT"},
               {"SIZE"}});
  for (const PassInfo& pass : passes) {
    Row row = {std::to_string(pass.id), text("{}-{}", pass.first_event, pass.last_event),
               std::to_string(pass.draws), joined(pass.markers, " > ")};
    const size_t pass_cells = row.size();
    if (pass.checkpoints.empty()) table.add(row);
    for (const CheckpointInfo& checkpoint : pass.checkpoints) {
      row.insert(row.end(), {text("{}", checkpoint.id), resource_text(checkpoint),
                             format_text(checkpoint), extent_text(checkpoint)});
      table.add(std::exchange(row, Row(pass_cells)));
    }
  }
  table.print();
}

class Passes : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.json_flag(json_);
    usage.example("passes game.frame");
  }

  ExitCode run() override {
    const std::vector<PassInfo> passes = list_passes(FrameFile(file_));
    json_ ? print_as_json(passes) : print_passes(passes);
    return ExitCode::Fine;
  }
};

const Registration<Passes> passes_registration("passes", "List the passes, with their checkpoints");

}  // namespace
}  // namespace fp
