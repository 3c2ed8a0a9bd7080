// frameproof events: the calls of a capture, inside the tree of its markers.
#include <algorithm>

#include "cli/command.h"
#include "report/output.h"
#include "report/reading_json.h"

namespace fp {
namespace {

// A marker's name heads its first listed event, so a filtered list keeps its context.
void print_events(const FrameFile& file, EventReader& events, const MarkerTree& markers) {
  ArgumentWords words(file);
  Table table({{"EVENT", Align::Right, 6}, {"CALL"}});
  std::vector<MarkerId> open;
  while (const std::optional<EventInfo> event = events.next()) {
    std::vector<MarkerId> path = markers.path(event->marker);
    if (path != open) {
      const std::vector<std::string> names = markers.path_names(event->marker);
      for (size_t depth = 0; depth < path.size(); ++depth) {
        if (std::ranges::contains(open, path[depth])) continue;
        table.add({"", text("{:{}}[{}]", "", 2 * depth, names[depth])});
      }
      open = std::move(path);
    }
    table.add({text("{}", event->id),
               text("{:{}}{}({})", "", 2 * open.size(), event->call, words.of(*event))});
  }
  table.print();
}

class Events : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.option("--from", "ID", filter_.from, "The first event to list");
    usage.option("--to", "ID", filter_.to, "The last event to list");
    usage.option("--call", "TEXT", filter_.calls, "Only calls with TEXT in their name; repeatable");
    usage.json_flag(json_);
    usage.example("events game.frame --from 100 --to 200");
    usage.example("events game.frame --call draw --call dispatch");
  }

  ExitCode run() override {
    const FrameFile file(file_);
    const MarkerTree markers(file);
    EventReader events(file, filter_);
    json_ ? print_as_json(events, markers) : print_events(file, events, markers);
    return ExitCode::Fine;
  }

  EventFilter filter_;
};

const Registration<Events> events_registration("events", "List the calls, with their arguments");

}  // namespace
}  // namespace fp
