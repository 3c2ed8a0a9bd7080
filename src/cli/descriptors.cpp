// frameproof descriptors: the descriptor heaps, and what one of them holds.
#include "inspect/descriptors.h"

#include "cli/command.h"
#include "report/draw_text.h"
#include "report/json_text.h"
#include "report/output.h"

namespace fp {
namespace {

void print_heaps(const Json& heaps) {
  Table table({{"HEAP", Align::Right},
               {"NAME"},
               {"KIND"},
               {"SLOTS", Align::Right},
               {"CAPTURED", Align::Right}});
  for (const Json& heap : heaps) {
    table.add({plain_text(heap["id"]), plain_text(heap["name"]), plain_text(heap["kind"]),
               plain_text(heap["slots"]), plain_text(heap["captured"])});
  }
  table.print();
}

class Descriptors : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.positional("HEAP", heap_, "The heap whose slots to list").required = false;
    usage.option("--event", "N", event_, "As this event found them, or else as the capture ends");
    usage.option("--first", "N", page_.first, "The first slot to show");
    usage.option("--count", "N", page_.count, "How many slots to show: 100, and at most 100000");
    usage.json_flag(json_);
    usage.example("descriptors game.frame");
    usage.example("descriptors game.frame 7 --event 412 --first 2000");
  }

  ExitCode run() override {
    const FrameFile file(file_);
    const Json found = heap_ ? heap_slots_json(file, *heap_, event_, page_) : heaps_json(file);
    json_ ? print_json(found) : heap_ ? print_slots(found) : print_heaps(found);
    return ExitCode::Fine;
  }

  std::optional<uint64_t> heap_, event_;
  SlotPage page_;
};

const Registration<Descriptors> descriptors_registration(
    "descriptors", "List the descriptor heaps, or the slots of one");

}  // namespace
}  // namespace fp
