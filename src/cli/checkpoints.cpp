// frameproof checkpoints: what the capture kept of the GPU's results.
#include "cli/command.h"
#include "report/checkpoint_text.h"
#include "report/output.h"
#include "report/reading_json.h"

namespace fp {
namespace {

void print_checkpoint_rows(const std::vector<CheckpointInfo>& checkpoints) {
  Table table({{"CHECKPOINT", Align::Right},
               {"EVENT", Align::Right},
               {"PASS", Align::Right},
               {"KIND"},
               {"RESOURCE"},
               {"FORMAT"},
               {"SIZE"},
               {"NOTES"}});
  for (const CheckpointInfo& checkpoint : checkpoints) {
    std::vector<std::string> notes;
    if (checkpoint.inferred) notes.emplace_back("inferred");
    if (checkpoint.order_dependent) notes.emplace_back("order_dependent");
    if (checkpoint.deferred) notes.emplace_back("deferred");
    table.add({text("{}", checkpoint.id), text("{}", checkpoint.event),
               checkpoint.pass ? std::to_string(*checkpoint.pass) : "", checkpoint.kind,
               resource_text(checkpoint), format_text(checkpoint), extent_text(checkpoint),
               joined(notes, ", ")});
  }
  table.print();
}

class Checkpoints : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.option("--event", "ID", query_.event, "Only those taken after this event");
    usage.option("--pass", "ID", query_.pass, "Only those of this pass");
    usage.option("--kind", "KIND", query_.kind, "Only target, output, transfer, input or present");
    usage.option("--resource", "TEXT", query_.resource, "Only resources with TEXT in their name");
    usage.json_flag(json_);
    usage.example("checkpoints game.frame --kind output --resource particles");
  }

  ExitCode run() override {
    const std::vector<CheckpointInfo> checkpoints = list_checkpoints(FrameFile(file_), query_);
    json_ ? print_as_json(checkpoints) : print_checkpoint_rows(checkpoints);
    return ExitCode::Fine;
  }

  CheckpointQuery query_;
};

const Registration<Checkpoints> checkpoints_registration("checkpoints",
                                                         "List the saved targets and outputs");

}  // namespace
}  // namespace fp
