// frameproof mesh: a draw's vertices before or after its shaders.
#include "base/characters.h"
#include "base/files.h"
#include "cli/asking.h"
#include "format/setting_values.h"
#include "report/json_text.h"
#include "report/mesh_files.h"
#include "report/output.h"
#include "report/provenance_text.h"
#include "store/staged_file.h"

namespace fp {
namespace {

void print_mesh(const Json& mesh) {
  print_line(text(
      "{} and {} of {}, {}", count_text(mesh["total_rows"], "vertex", "vertices"),
      count_text(mesh["total_primitives"], "primitive"), plain_text(mesh["topology"]),
      mesh["stage"] == "in" ? "as the draw reads them" : "after its " + plain_text(mesh["stage"])));
  for (const Json& each : mesh["primitives"]) {
    print_line(
        text("Primitive {}{}: rows {}{}", plain_text(each["primitive"]),
             each["instance"].is_null() ? "" : " of instance " + plain_text(each["instance"]),
             plain_text(each["rows"]),
             each["depth"].is_null() ? "" : ", at depth " + plain_text(each["depth"])));
  }
  if (mesh["vertices"].empty()) return;
  std::vector<Column> columns{
      {"ROW", Align::Right}, {"INSTANCE", Align::Right}, {"INDEX", Align::Right}};
  for (const Json& column : mesh["columns"]) columns.push_back({plain_text(column["name"])});
  Table table(columns);
  for (const Json& vertex : mesh["vertices"]) {
    Row row{plain_text(vertex["row"]), plain_text(vertex["instance"]), plain_text(vertex["index"])};
    for (const Json& column : mesh["columns"]) {
      const Json& value = vertex["values"][plain_text(column["name"])];
      row.push_back(value.is_null() ? "?" : plain_text(value));
    }
    table.add(std::move(row));
  }
  table.print();
}

class ShowMesh : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.positional("EVENT", query_.event, "A draw, as `draws` lists them");
    declare_command(usage, query_.command);
    usage.option("--stage", "STAGE", stage_,
                 "in, or out of the last stage, or out of vs, ds, gs or ms (in)");
    usage.option("--instance", "N", query_.instance, "Only this instance");
    usage.option("--primitive", "N", page_.primitive, "Only this primitive of the instance");
    usage.option("--pixel", "X,Y", pixel_, "Only the primitives over this pixel");
    usage.option("--first", "N", page_.first, "The first row to show");
    usage.option("--count", "N", count_, "How many rows to show: 100, or 100000 as JSON");
    usage.option("-o,--output", "OUT", output_, "Write all rows as a .gltf, .glb or .csv file");
    redo_.declare(usage);
    usage.json_flag(json_);
    usage.example("mesh game.frame 412");
    usage.example("mesh game.frame 412 --stage out -o tree.glb");
    usage.example("mesh game.frame 412 --pixel 640,360 --runtime system");
  }

  void read_flags() {
    constexpr uint64_t kRowsInText = 100;
    query_.stage = stage_.value_or(pixel_ ? "out" : "in");
    page_.count = count_.value_or(json_ && !output_ ? kMostMeshPageRows : kRowsInText);
    check_outputs({file_}, {output_});
    if (output_) extension_ = lower_case(output_->extension().string());
    if (output_ && extension_ != ".csv" && extension_ != ".gltf" && extension_ != ".glb")
      bad_input("cannot tell what to write to {}: end its name with .gltf, .glb or .csv",
                output_->string());
    if (!pixel_) return;
    const std::vector<std::string> parts = split_list(*pixel_);
    if (parts.size() != 2) bad_input("--pixel takes X,Y, not '{}'", *pixel_);
    page_.pixel = {read_count("--pixel", parts[0], 0, UINT32_MAX),
                   read_count("--pixel", parts[1], 0, UINT32_MAX)};
  }

  ExitCode run() override {
    read_flags();
    const FrameFile file(file_);
    const Mesh mesh = read_mesh(file, query_, redo_.redo(file));
    const Json json = mesh_json(mesh, page_);
    const bool has_rows = mesh.why_unknown.empty() || !mesh.columns.empty();
    if (output_ && has_rows) {
      extension_ == ".csv" ? write_whole_file(*output_, bytes_of_text(mesh_csv(mesh)))
                           : write_whole_file(*output_, mesh_gltf(mesh, extension_ == ".glb"));
    }
    if (json_) {
      print_json(json);
    } else {
      if (has_rows) output_ ? print_line(escaped(output_->string())) : print_mesh(json);
      if (!mesh.why_unknown.empty())
        print_note(text("{} unknown: {}{}", has_rows ? "some values are" : "the mesh is",
                        mesh.why_unknown, redo_.hint()));
      if (mesh.truncated) print_note("the mesh is larger than 256 MiB, and the rest is left out");
      print_provenance(json["replay"]);
    }
    return mesh.truncated ? ExitCode::Incomplete
                          : exit_code_of_answer(json["source"], json["replay"]);
  }

  MeshQuery query_;
  MeshPage page_;
  std::optional<std::string> stage_, pixel_;
  std::optional<uint64_t> count_;
  std::optional<std::filesystem::path> output_;
  std::string extension_;
  RedoFlags redo_;
};

const Registration<ShowMesh> mesh_registration(
    "mesh", "Show a draw's vertices before or after its shaders");

}  // namespace
}  // namespace fp
