#include "inspect/shaders.h"

#include "base/error.h"
#include "inspect/binding_place.h"
#include "store/frame_file.h"

namespace fp {
namespace {

constexpr std::string_view kColumns = R"(
  hash, stage, size, order_dependent AS "order_dependent:bool",
  (SELECT count(*) FROM pipeline_shaders JOIN draw_rows USING (pipeline) WHERE shader = hash) AS draws,
  (SELECT min(event) FROM pipeline_shaders JOIN draw_rows USING (pipeline) WHERE shader = hash)
    AS first_event)";

void add_pipelines(const FrameFile& file, Json& shader) {
  Statement rows = file.prepare(
      "SELECT id, name FROM pipeline_shaders JOIN pipelines ON id = pipeline WHERE shader = ?"
      " ORDER BY id");
  shader["pipelines"] = rows_json(rows.with(shader["hash"].get<std::string>()));
}

}  // namespace

std::string find_shader(const FrameFile& file, std::string_view digits) {
  Statement row = file.prepare(
      "SELECT count(*), min(hash), max(hash) FROM shaders WHERE instr(hash, lower(?)) = 1");
  row.with(digits).step();
  if (row.integer(0) == 0) {
    bad_input("{} has no shader whose hash starts with '{}'; `frameproof shaders` lists them",
              file.path().string(), digits);
  }
  if (row.integer(0) > 1) {
    bad_input("{} shaders start with '{}', such as {} and {}; give more digits", row.integer(0),
              digits, row.string(1), row.string(2));
  }
  return row.string(1);
}

Json shaders_json(const FrameFile& file) {
  Statement rows =
      file.prepare(text("SELECT {} FROM shaders ORDER BY first_event NULLS LAST, rowid", kColumns));
  Json shaders = rows_json(rows);
  for (Json& shader : shaders) add_pipelines(file, shader);
  return shaders;
}

Json shader_json(const FrameFile& file, std::string_view digits) {
  Statement row = file.prepare(
      text(R"(SELECT {}, NULL AS pipelines, reflection AS "reflection:json", disassembly,)"
           " disassembly_error FROM shaders WHERE hash = ?",
           kColumns));
  row.with(find_shader(file, digits)).step();
  Json shader = row_json(row);
  add_pipelines(file, shader);
  if (Json& reflection = shader["reflection"];
      reflection.contains("bindings") && binds_by_sets(file))
    std::ranges::for_each(reflection["bindings"], add_set);
  return shader;
}

}  // namespace fp
