// frameproof shaders and shader: the shaders, and the reflection and text of one.
#include <algorithm>

#include "base/characters.h"
#include "cli/command.h"
#include "engine/shader_sources.h"
#include "inspect/action_facts.h"
#include "inspect/shaders.h"
#include "inspect/typed_values.h"
#include "report/json_text.h"
#include "report/output.h"

namespace fp {
namespace {

std::string pipelines_text(const Json& shader) {
  std::vector<std::string> names;
  for (const Json& pipeline : shader["pipelines"]) {
    names.push_back(named_id(pipeline["id"], pipeline["name"]));
  }
  return joined(names, ", ");
}

void print_declarations(const Json& stage, const Json& bindings) {
  Table table({{"BINDING"}, {"NAME"}, {"TYPE"}, {"OFFSET", Align::Right}});
  for (Json binding : bindings) {
    binding["stage"] = stage;
    const Json slots = binding["slots"];
    const std::string array = slots == 1 ? "" : "[" + plain_text(slots) + "]";
    table.add(
        {binding_place(binding), plain_text(binding["name"]) + array, plain_text(binding["type"])});
    for (const ValueField& field : layout_of(binding).fields) {
      table.add({"", "  " + field.name, field.type, std::to_string(field.offset)});
    }
  }
  print_line("");
  table.print();
}

void print_signature(const char* title, const Json& elements) {
  if (elements.empty()) return;
  Table table({{title}, {"TYPE"}, {"REGISTER", Align::Right}});
  for (const Json& element : elements) {
    table.add({plain_text(element.at("semantic")) + plain_text(element.at("index")),
               plain_text(element.at("type")), plain_text(element.at("register"))});
  }
  print_line("");
  table.print();
}

void print_code(std::string all) {
  std::ranges::replace(all, '\t', ' ');
  for (const std::string_view line : lines_of(all)) print_line(escaped(line));
}

void print_shader(const Json& shader) {
  print_facts({{"Shader", plain_text(shader["hash"])},
               {"Stage", plain_text(shader["stage"])},
               {"Size", size_text(shader["size"])},
               {"Pipelines", pipelines_text(shader)},
               {"Draws", plain_text(shader["draws"])},
               {"First event", plain_text(shader["first_event"])},
               {"Order", shader["order_dependent"] == true ? "results may depend on it" : ""}});
  const Json& reflection = shader["reflection"];
  if (!reflection.contains("bindings")) {
    print_heading("It has no names: it was stripped of its reflection.");
  } else if (!reflection["bindings"].empty()) {
    print_declarations(shader["stage"], reflection["bindings"]);
  }
  if (reflection.is_object()) {
    print_signature("INPUT", reflection.at("inputs"));
    print_signature("OUTPUT", reflection.at("outputs"));
  }
  if (shader["disassembly"].is_null()) {
    return print_heading("It has no disassembly, since it cannot be read: " +
                         plain_text(shader["disassembly_error"]));
  }
  print_line("");
  print_code(plain_text(shader["disassembly"]));
}

void print_sources(const Json& files) {
  for (const Json& file : files) {
    print_line(escaped("// " + plain_text(file["name"])));
    print_code(file["text"]);
  }
}

void print_shaders(const Json& shaders) {
  Table table({{"HASH"},
               {"STAGE"},
               {"SIZE", Align::Right},
               {"DRAWS", Align::Right},
               {"FIRST", Align::Right},
               {"PIPELINES"}});
  for (const Json& shader : shaders) {
    table.add({plain_text(shader["hash"]), plain_text(shader["stage"]), size_text(shader["size"]),
               plain_text(shader["draws"]), plain_text(shader["first_event"]),
               pipelines_text(shader)});
  }
  table.print();
}

class ListShaders : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.json_flag(json_);
    usage.example("shaders game.frame");
  }

  ExitCode run() override {
    const Json shaders = shaders_json(FrameFile(file_));
    json_ ? print_json(shaders) : print_shaders(shaders);
    return ExitCode::Fine;
  }
};

class ShowShader : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.positional("HASH", hash_, "A shader's hash, or enough of its first digits");
    usage.flag("--source", source_, "Show the HLSL that it embeds");
    usage.json_flag(json_);
    usage.example("shader game.frame 3fa9");
  }

  ExitCode run() override {
    const FrameFile file(file_);
    Json shader = shader_json(file, hash_);
    shader["files"] = sources_json(file, hash_);
    if (source_ && shader["files"].empty())
      unknowable(
          "that shader embeds no source; compile it with -Zi, and for DXIL with -Qembed_debug too");
    json_ ? print_json(shader) : source_ ? print_sources(shader["files"]) : print_shader(shader);
    return ExitCode::Fine;
  }

  std::string hash_;
  bool source_ = false;
};

const Registration<ListShaders> shaders_registration("shaders", "List the shaders");
const Registration<ShowShader> shader_registration("shader",
                                                   "Show a shader's reflection and disassembly");

}  // namespace
}  // namespace fp
