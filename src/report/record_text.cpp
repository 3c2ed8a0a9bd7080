#include "report/record_text.h"

#include <ranges>
#include "base/text.h"
#include "report/json_text.h"
#include "report/output.h"

namespace fp {
namespace {

std::string argument_text(const Json& argument) {
  const auto field = [&](const char* key) { return plain_text(argument.value(key, Json())); };
  const std::string kind = field("kind");
  std::string place = kind;
  if (argument.contains("slot")) place += " " + field("slot");
  if (argument.contains("parameter")) place = text("root {} {}", field("parameter"), kind);
  if (kind == "constants") {
    const std::string from = field("first") == "0" ? "" : " from word " + field("first");
    return text("{}{} = {}", place, from, field("words"));
  }
  if (kind == "table") {
    return argument.at("descriptor").is_null()
               ? place + " = nothing"
               : text("{} = descriptor {}", place, field("descriptor"));
  }
  if (argument.at("resource").is_null()) return place + " = nothing";
  return text("{} = {} at {}", place, named_id(argument["resource"], argument.at("resource_name")),
              field("start"));
}

// Each argument takes a line.
void add_with_arguments(Table& table, Row row, const Json& arguments) {
  row.emplace_back();
  if (arguments.empty()) table.add(row);
  for (const Json& argument : arguments) {
    row.back() = argument_text(argument);
    table.add(std::exchange(row, Row(row.size())));
  }
}

void note_rest(const Json& shown, const Json& count, std::string_view table) {
  if (!count.is_number() || count.get<uint64_t>() <= shown.size()) return;
  print_note(text("{} of {} are shown; the table {} has them all", shown.size(), plain_text(count),
                  table));
}

std::string start_text(const Json& command) {
  std::vector<std::string> parts;
  for (const std::string name : {"index", "vertex", "instance"}) {
    const Json& first = command["first_" + name];
    if (!first.is_null() && first != 0) parts.push_back(text("{} {}", name, plain_text(first)));
  }
  return joined(parts, ", ");
}

void print_commands(const Json& draw) {
  constexpr size_t kShownCommands = 10;
  Table table({{"NUMBER", Align::Right}, {"CALL"}, {"WORK"}, {"FROM"}, {"SETS"}});
  for (const Json& command : draw["indirect_commands"] | std::views::take(kShownCommands)) {
    add_with_arguments(table,
                       {plain_text(command["number"]), plain_text(command["call"]),
                        work_text(command), start_text(command)},
                       command["sets"]);
  }
  print_heading("Commands");
  table.print();
  if (draw["commands"] > kShownCommands)
    print_line(text("... and {} more, which the table indirect_commands lists",
                    draw["commands"].get<uint64_t>() - kShownCommands));
  print_line("--command N shows one as a draw of its own.");
}

void print_shader_records(const Json& draw) {
  Table table({{"TABLE"}, {"INDEX", Align::Right}, {"EXPORT"}, {"LOCAL ARGUMENTS"}});
  for (const Json& record : draw["shader_records"]) {
    std::string place = plain_text(record["kind"]);
    if (!record["command"].is_null()) place += " of command " + plain_text(record["command"]);
    add_with_arguments(table, {place, plain_text(record["number"]), plain_text(record["export"])},
                       record["sets"]);
  }
  print_heading("Shader records");
  table.print();
  note_rest(draw["shader_records"], draw["shader_record_count"], "shader_records");
}

void print_exports(const Json& exports) {
  Table table({{"NAME"}, {"KIND"}, {"SHADERS"}});
  for (const Json& each : exports) {
    std::vector<std::string> imports;
    for (const Json& name : each["imports"]) imports.push_back(plain_text(name));
    table.add({plain_text(each["name"]), plain_text(each["kind"]), joined(imports, ", ")});
  }
  print_heading("Exports");
  table.print();
}

}  // namespace

std::string work_text(const Json& draw) {
  if (draw.value("indirect", false) && !draw.contains("command")) {
    return draw["commands"].is_null() ? "indirect" : count_text(draw["commands"], "command");
  }
  if (draw["call"] == "DispatchGraph") return "graph " + plain_text(draw["program"]);
  if (draw["vertices"].is_null()) {
    return text("{}x{}x{} {}", plain_text(draw["groups_x"]), plain_text(draw["groups_y"]),
                plain_text(draw["groups_z"]), draw["call"] == "DispatchRays" ? "rays" : "groups");
  }
  const std::string each = plain_text(draw["call"]).contains("Indexed")
                               ? count_text(draw["vertices"], "index", "indices")
                               : count_text(draw["vertices"], "vertex", "vertices");
  return draw["instances"] == 1 ? each : text("{} x {}", each, plain_text(draw["instances"]));
}

void print_records(const Json& draw) {
  if (!draw["indirect_commands"].empty()) print_commands(draw);
  if (!draw["shader_records"].empty()) print_shader_records(draw);
  if (!draw["exports"].empty()) print_exports(draw["exports"]);
}

}  // namespace fp
