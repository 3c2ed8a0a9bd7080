// frameproof pixel: one texel at every saved state of its resource.
#include "base/text.h"
#include "cli/checkpoint_text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "inspect/pixel_history.h"
#include "inspect/resource_word.h"

namespace fp {
namespace {

std::string cause_text(const PixelStep& step) {
  const CheckpointInfo& copy = step.copy;
  const uint64_t event = std::to_underlying(copy.event);
  if (copy.kind == "cpu_write") return "the CPU";
  // These only look at what is there.
  if (copy.kind == "input" || copy.kind == "present" || copy.kind == "initial") {
    return text("work before event {}", event);
  }
  const std::string cause =
      copy.pass ? text("pass {}", *copy.pass) : text("{} {}", step.call, event);
  return step.markers.empty() ? cause : text("{}: {}", cause, joined(step.markers, " > "));
}

void print_history(const PixelHistory& history) {
  // Views of one resource can differ in their channels.
  std::string channels;
  for (const PixelStep& step : history.steps) {
    if (step.channels.size() > channels.size()) channels = step.channels;
  }
  std::vector<Column> columns = {{"FROM"}, {"KIND"}, {"EVENT", Align::Right}};
  for (const char letter : channels) columns.push_back({{letter}, Align::Right});
  columns.push_back({"BYTES", Align::Right});
  columns.push_back({"CHANGED BY"});

  Table table(columns);
  for (const PixelStep& step : history.steps) {
    Row row = {copy_name(step.copy), step.copy.kind,
               std::to_string(std::to_underlying(step.copy.event))};
    for (const char letter : channels) {
      const size_t at = step.channels.find(letter);
      row.push_back(at == std::string::npos ? "" : channel_text(step.value[at], step.integer));
    }
    row.push_back(bytes_text(step.bytes));
    row.push_back(step.changed.value_or(false) ? cause_text(step) : "");
    table.add(std::move(row));
  }
  const CheckpointInfo& last = history.steps.back().copy;
  print_line(escaped(text("{} at {}, {}: {}", resource_text(last.resource, last.resource_name),
                          history.query.x, history.query.y, last.format)));
  table.print();
}

class Pixel : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.positional("X", query_.x, "The column, from 0 at the left");
    usage.positional("Y", query_.y, "The row, from 0 at the top");
    usage.option("--resource", "ID", resource_, "The texture's id or name").required = true;
    usage.option("--mip", "N", query_.mip, "The mip level, in whose texels X and Y count");
    usage.option("--slice", "N", query_.slice, "The slice of an array or a volume");
    usage.option("--plane", "N", query_.plane, "The plane: 1 is stencil, or chroma");
    usage.option("--sample", "N", query_.sample, "The sample of a multisampled texture");
    usage.json_flag(json_);
    usage.example("pixel game.frame --resource 16 640 360");
    usage.example("pixel game.frame --resource \"Scene depth\" 12 40 --plane 1");
  }

  ExitCode run() override {
    const FrameFile file(file_);
    query_.resource = resource_from_word(file, resource_);
    const PixelHistory history = pixel_history(file, query_);
    if (json_) {
      print_line(pixel_history_json(history));
    } else if (history.steps.empty()) {
      print_note("no contents or checkpoint holds that texel; `frameproof resource` lists them");
    } else {
      print_history(history);
    }
    return ExitCode::Fine;
  }

  std::filesystem::path file_;
  std::string resource_;
  PixelQuery query_;
  bool json_ = false;
};

const Registration<Pixel> pixel_registration("pixel", "Follow one texel through the frame");

}  // namespace
}  // namespace fp
