// frameproof find: whatever has a word in its name, starts its hash with it, or holds a value.

#include "cli/command.h"
#include "inspect/search.h"
#include "report/json_text.h"
#include "report/output.h"
#include "store/frame_file.h"

namespace fp {
namespace {

// False if no match is of the table's sort.
bool print_matches(const Json& matches, bool of_values, bool follows_a_table) {
  std::vector<Column> columns{{"KIND"}, {"ID"}, {"NAME"}};
  std::vector keys{"kind", "id", "name"};
  if (of_values) {
    columns = {{"BINDING"}, {"OFFSET", Align::Right}, {"TYPE"}, {"NAME"}, {"VALUE"}};
    keys = {"binding", "offset", "type", "name", "value"};
  }
  columns.insert(columns.end(), {{"FIRST EVENT", Align::Right}, {"EVENTS", Align::Right}});
  Table table(columns);
  bool has_rows = false;
  for (const Json& match : matches) {
    if (match["kind"] == "unsearched" || (match["kind"] == "value") != of_values) continue;
    Row row;
    for (const char* key : keys) row.push_back(plain_text(match[key]));
    row.push_back(plain_text(match["first_event"]));
    if (const Json command = match.value("command", Json()); !command.is_null())
      row.back() += ", command " + plain_text(command);
    row.push_back(plain_text(match["events"]));
    table.add(std::move(row));
    has_rows = true;
  }
  if (has_rows && follows_a_table) print_line("");
  if (has_rows) table.print();
  return has_rows;
}

void print_unsearched(const Json& matches) {
  for (const Json& match : matches) {
    if (match["kind"] != "unsearched") continue;
    print_note(text("not searched at {}, from event {} on: {}",
                    count_text(match["events"], "draw or dispatch", "draws or dispatches"),
                    plain_text(match["first_event"]), plain_text(match["reason"])));
  }
}

class Find : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.positional("TEXT", wanted_,
                     "Part of the name of a marker, resource, pipeline, binding, constant or call;"
                     " the start of a hash; or a constant's value");
    usage.json_flag(json_);
    usage.example("find game.frame shadow");
    usage.example("find game.frame 3fa9c0");
    usage.example("find game.frame \"2.2, 0.55, 0.06\"");
  }

  ExitCode run() override {
    const Json matches = search_json(FrameFile(file_), wanted_);
    if (json_) {
      print_json(matches);
      return ExitCode::Fine;
    }
    const bool has_names = print_matches(matches, /*of_values=*/false, /*follows_a_table=*/false);
    if (!print_matches(matches, /*of_values=*/true, has_names) && !has_names)
      print_note(text("nothing in {} matches '{}'", file_.string(), wanted_));
    print_unsearched(matches);
    return ExitCode::Fine;
  }

  std::string wanted_;
};

const Registration<Find> find_registration("find", "Search by name, marker, hash, call or value");

}  // namespace
}  // namespace fp
