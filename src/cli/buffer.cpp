// frameproof buffer: a buffer's bytes as typed rows.

#include "base/characters.h"
#include "cli/asking.h"
#include "inspect/buffer_rows.h"
#include "inspect/given_ids.h"
#include "report/checkpoint_text.h"
#include "report/output.h"
#include "report/provenance_text.h"

namespace fp {
namespace {

std::string cell_text(const Json& value, bool is_double) {
  if (value.is_null()) return "?";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) {
    return is_double ? text("{}", value.get<double>()) : text("{}", value.get<float>());
  }
  if (!value.is_array()) return value.dump();
  std::vector<std::string> parts;
  for (const Json& part : value) parts.push_back(cell_text(part, is_double));
  return text("({})", joined(parts, ", "));
}

std::string heading(const Json& page) {
  const std::string layout = page["layout"];
  const uint64_t first = page["first"];
  return text(
      "{}: rows {} to {} of {}, {} bytes each, {}",
      resource_text(page["resource"].get<ObjectId>(), page["resource_name"].get<std::string>()),
      first, first + page["rows"].size() - 1, page["total_rows"].get<uint64_t>(),
      page["stride"].get<uint64_t>(),
      layout == "reflection"     ? "as in shader " + page["shader"].get<std::string>()
      : layout == "input_layout" ? "as a draw reads it"
                                 : "as " + layout);
}

void print_rows(const Json& page, const std::string& hint) {
  const bool words = page["layout"] == "words";
  std::vector<Column> columns = {{"ROW", Align::Right}, {"BYTE", Align::Right}};
  std::vector<bool> doubles;
  for (const Json& column : page["columns"]) {
    const std::string type = column["type"];
    // Many numbers may be cut to fit a terminal. A single one never is.
    const bool many = page["rows"][0]["values"][doubles.size()].is_array();
    columns.push_back({column["name"].get<std::string>(), many ? Align::Left : Align::Right});
    doubles.push_back(type.starts_with("double") || type.starts_with("float64"));
  }
  print_line(escaped(heading(page)));
  Table table(columns);
  for (const Json& row : page["rows"]) {
    Row cells = {row["row"].dump(), row["offset"].dump()};
    for (size_t i = 0; i < doubles.size(); ++i) {
      const Json& value = row["values"][i];
      cells.push_back(words && value.is_number() ? text("{:08x}", value.get<uint32_t>())
                                                 : cell_text(value, doubles[i]));
    }
    table.add(std::move(cells));
  }
  table.print();
  for (const Json& write : page["missing"]) {
    print_note("some bytes are unknown: " + write["reason"].get<std::string>() + hint);
  }
  print_provenance(page["replay"]);
}

class Buffer : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.option("--checkpoint", "ID", query_.checkpoint, "Read this checkpoint");
    usage.option("--contents", "ID", query_.contents, "Read this row of contents");
    usage.option("--resource", "ID", resource_, "Read the buffer of this id or name, at an event");
    usage.option("--event", "N", query_.event, "As this event found it, before it ran");
    usage.option("--after", "N", query_.after, "As this event left it");
    declare_command(usage, query_.command);
    usage.option("--layout", "TEXT", query_.layout,
                 "A row's members in HLSL, in place of reflection");
    usage.option("--offset", "N", query_.offset, "The byte of the buffer at which row 0 starts");
    usage.option("--first", "N", query_.first, "The first row to show");
    usage.option("--count", "N", query_.count, "How many rows to show: 100, and at most 100000");
    redo_.declare(usage);
    usage.json_flag(json_);
    usage.example("buffer game.frame --checkpoint 3");
    usage.example("buffer game.frame --resource Particles --event 120 --first 500 --count 20");
    usage.example("buffer game.frame --contents 4 --layout \"float3 position; half2 uv[2]\"");
  }

  ExitCode run() override {
    const FrameFile file(file_);
    if (resource_) query_.resource = resource_from_word(file, *resource_);
    const Json page = Json::parse(buffer_rows_json(file, query_, redo_.redo(file)));
    json_ ? print_json(page) : print_rows(page, redo_.hint());
    // Rows that are unknown in part are still an answer.
    return exit_code_of_answer({}, page["replay"]);
  }

  std::optional<std::string> resource_;
  BufferQuery query_;
  RedoFlags redo_;
};

const Registration<Buffer> buffer_registration("buffer", "Show a buffer as typed rows");

}  // namespace
}  // namespace fp
