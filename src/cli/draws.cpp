// frameproof draws and draw: the draws and dispatches, and all that one of them uses.
#include <algorithm>
#include <array>
#include <bit>

#include "cli/asking.h"
#include "inspect/descriptors.h"
#include "inspect/draw_records.h"
#include "inspect/draws.h"
#include "inspect/given_ids.h"
#include "report/draw_text.h"
#include "report/json_text.h"
#include "report/output.h"
#include "report/record_text.h"

namespace fp {
namespace {

constexpr uint64_t kListedCommands = 10;

class Draws : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.option("--pass", "ID", query_.pass, "Only those of this pass");
    usage.option("--marker", "TEXT", query_.marker,
                 "Only those inside a marker with this in its name");
    usage.option("--resource", "ID", resource_,
                 "Only those that use the resource of this id or name");
    usage.option("--shader", "HASH", query_.shader, "Only those with this shader");
    usage.json_flag(json_);
    usage.example("draws game.frame --pass 3");
    usage.example("draws game.frame --marker shadows --json");
  }

  ExitCode run() override {
    JsonArray array;
    Table table({{"EVENT", Align::Right},
                 {"PASS", Align::Right},
                 {"CALL"},
                 {"WORK"},
                 {"PIPELINE"},
                 {"MARKER"}});
    const FrameFile file(file_);
    if (resource_) query_.resource = std::to_underlying(resource_from_word(file, *resource_));
    DrawRecords records(file);
    for_each_draw(file, query_, [&](const Json& draw) {
      if (json_) return array.add(draw);
      table.add({plain_text(draw["event"]), plain_text(draw["pass"]), plain_text(draw["call"]),
                 work_text(draw), named_id(draw["pipeline"], draw["pipeline_name"]),
                 path_text(draw["markers"])});
      if (draw["indirect"] != true) return;
      const Json commands = records.commands(draw["event"], kListedCommands);
      for (const Json& command : commands)
        table.add({"", "", "  " + plain_text(command["call"]), work_text(command), "", ""});
      if (draw["commands"] > commands.size()) table.add({"", "", "  ...", "", "", ""});
    });
    json_ ? array.finish() : table.print();
    return ExitCode::Fine;
  }

  DrawQuery query_;
  std::optional<std::string> resource_;
};

class Draw : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.positional("EVENT", event_, "A draw or a dispatch, as `draws` lists them");
    declare_command(usage, command_);
    usage.flag("--state", state_, "Also print the fixed state, samplers, views and root signature");
    usage.option("--slots", "ARRAY", array_,
                 "List what this array holds, by its name or as 'ps t0'");
    usage.option("--first", "N", page_.first, "With --slots: the first index to show");
    usage.option("--count", "N", page_.count, "With --slots: how many to show (100)");
    redo_.declare(usage);
    usage.json_flag(json_);
    usage.example("draw game.frame 412");
    usage.example("draw game.frame 412 --state");
    usage.example("draw game.frame 412 --slots textures --first 5 --count 1");
    usage.example("draw game.frame 530 --command 7");
  }

  ExitCode run() override {
    const FrameFile file(file_);
    const Json draw = draw_json(file, event_, command_, redo_.redo(file));
    if (array_) {
      const Json slots = array_slots_json(file, event_, array_named(draw, *array_), page_);
      json_ ? print_json(slots) : print_slots(slots);
      return ExitCode::Fine;
    }
    json_ ? print_json(draw) : print_draw(draw);
    if (state_ && !json_) print_draw_state(draw);
    return ExitCode::Fine;
  }

  uint64_t event_ = 0;
  std::optional<uint64_t> command_;
  std::optional<std::string> array_;
  SlotPage page_;
  RedoFlags redo_;
  bool state_ = false;
};

const Registration<Draws> draws_registration("draws", "List the draws and dispatches");
const Registration<Draw> draw_registration("draw",
                                           "Show a draw's pipeline, bindings and constants");

}  // namespace
}  // namespace fp
