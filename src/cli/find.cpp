// frameproof find: whatever has a word in its name, or starts its hash with it.

#include "cli/command.h"
#include "inspect/search.h"
#include "report/json_text.h"
#include "report/output.h"
#include "store/frame_file.h"

namespace fp {
namespace {

void print_matches(const Json& matches) {
  Table table(
      {{"KIND"}, {"ID"}, {"NAME"}, {"FIRST EVENT", Align::Right}, {"EVENTS", Align::Right}});
  for (const Json& match : matches) {
    Row row;
    for (const Json& cell : match) row.push_back(plain_text(cell));
    table.add(std::move(row));
  }
  table.print();
}

class Find : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.positional("TEXT", wanted_,
                     "Part of the name of a marker, resource, pipeline, binding, constant or call;"
                     " or the start of a hash");
    usage.json_flag(json_);
    usage.example("find game.frame shadow");
    usage.example("find game.frame 3fa9c0");
  }

  ExitCode run() override {
    const Json matches = search_json(FrameFile(file_), wanted_);
    if (json_) {
      print_json(matches);
    } else if (matches.empty()) {
      print_note(text("nothing in {} matches '{}'", file_.string(), wanted_));
    } else {
      print_matches(matches);
    }
    return ExitCode::Fine;
  }

  std::string wanted_;
};

const Registration<Find> find_registration("find", "Search by name, marker, hash or call");

}  // namespace
}  // namespace fp
