// frameproof resources and resource: the buffers and textures, and the history of one.

#include "inspect/resources.h"
#include "cli/command.h"
#include "inspect/given_ids.h"
#include "report/json_text.h"
#include "report/output.h"
#include "store/frame_file.h"

namespace fp {
namespace {

std::string shape_text(const Json& resource) {
  if (resource["dimension"] == "buffer") return size_text(resource["width"]);
  std::string shape = text("{}x{}", plain_text(resource["width"]), plain_text(resource["height"]));
  if (resource["depth"] != 1) shape += "x" + plain_text(resource["depth"]);
  for (const char* key : {"slices", "mips", "samples"}) {
    if (resource[key] != 1) shape += text(", {} {}", plain_text(resource[key]), key);
  }
  return shape;
}

std::string texture_format(const Json& resource) {
  return resource["dimension"] == "buffer" ? "" : plain_text(resource["format"]);
}

std::string step_detail(const Json& step) {
  std::vector<std::string> parts;
  if (!step["state_after"].is_null()) {
    parts.push_back(
        text("{} to {}", plain_text(step["state_before"]), plain_text(step["state_after"])));
  }
  if (std::string part = part_text(step); !part.empty()) parts.push_back(std::move(part));
  const Json& subresource = step["subresource"];
  if (!subresource.is_null() && (subresource != 0 || step["action"] == "barrier")) {
    parts.push_back("subresource " + plain_text(subresource));
  }
  return joined(parts, ", ");
}

// Empty unless it was renamed.
std::string names_text(const Json& names) {
  std::vector<std::string> all;
  for (const Json& each : names)
    all.push_back(text("{} from event {}", plain_text(each["name"]), plain_text(each["event"])));
  return all.size() > 1 ? joined(all, ", ") : "";
}

void print_resource(const Json& resource) {
  print_facts({{"Resource", named_id(resource["id"], resource["name"])},
               {"Names", names_text(resource["names"])},
               {"Dimension", plain_text(resource["dimension"])},
               {"Format", texture_format(resource)},
               {"Size", shape_text(resource)},
               {"Memory", plain_text(resource["memory"])},
               {"Heap", plain_text(resource["heap"])},
               {"At byte", plain_text(resource["heap_start"])}});
  print_line("");
  Table table({{"EVENT", Align::Right},
               {"PASS", Align::Right},
               {"CALL"},
               {"ACTION"},
               {"KIND"},
               {"DETAIL"},
               {"MARKER"}});
  for (const Json& step : resource["history"]) {
    table.add({plain_text(step["event"]), plain_text(step["pass"]), plain_text(step["call"]),
               named_id(step["action"], step["id"]), plain_text(step["kind"]), step_detail(step),
               path_text(step["markers"])});
  }
  table.print();
}

void print_resources(const Json& resources) {
  Table table({{"ID", Align::Right},
               {"NAME"},
               {"DIMENSION"},
               {"FORMAT"},
               {"SIZE"},
               {"MEMORY"},
               {"READS", Align::Right},
               {"WRITES", Align::Right}});
  for (const Json& resource : resources) {
    table.add({plain_text(resource["id"]), plain_text(resource["name"]),
               plain_text(resource["dimension"]), texture_format(resource), shape_text(resource),
               plain_text(resource["memory"]), plain_text(resource["reads"]),
               plain_text(resource["writes"])});
  }
  table.print();
}

class ListResources : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.option("--name", "TEXT", name_, "Only those with this in their name");
    usage.json_flag(json_);
    usage.example("resources game.frame --name shadow");
  }

  ExitCode run() override {
    const Json resources = resources_json(FrameFile(file_), name_);
    json_ ? print_json(resources) : print_resources(resources);
    return ExitCode::Fine;
  }

  std::string name_;
};

class ShowResource : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.positional("ID", id_, "A resource's id or name, as `resources` lists them");
    usage.json_flag(json_);
    usage.example("resource game.frame 16");
  }

  ExitCode run() override {
    const FrameFile file(file_);
    const Json resource = resource_json(file, std::to_underlying(resource_from_word(file, id_)));
    json_ ? print_json(resource) : print_resource(resource);
    return ExitCode::Fine;
  }

  std::string id_;
};

const Registration<ListResources> resources_registration("resources",
                                                         "List the buffers and textures");
const Registration<ShowResource> resource_registration(
    "resource", "Show a resource's reads, writes and barriers");

}  // namespace
}  // namespace fp
