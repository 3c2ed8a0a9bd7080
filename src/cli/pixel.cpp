// frameproof pixel: one texel at every saved state of its resource.
#include <algorithm>

#include "base/characters.h"
#include "base/text.h"
#include "cli/command.h"
#include "inspect/given_ids.h"
#include "inspect/pixel_history.h"
#include "report/checkpoint_text.h"
#include "report/output.h"

namespace fp {
namespace {

std::string cause_text(const PixelStep& step) {
  const CheckpointInfo& copy = step.copy;
  const uint64_t event = std::to_underlying(copy.event);
  if (copy.kind == "cpu_write") return "the CPU";
  // These only look at what is there.
  if (!step.writer && (copy.kind == "input" || copy.kind == "present" || copy.kind == "initial")) {
    return text("work before event {}", event);
  }
  std::string cause = step.writer ? text("{} {}", step.writer->call, step.writer->event)
                      : copy.pass ? text("pass {}", *copy.pass)
                                  : text("{} {}", step.call, event);
  if (!step.markers.empty()) cause += ": " + joined(step.markers, " > ");
  return step.missing.empty() ? cause : cause + ", or what is missing";
}

void print_history(const PixelHistory& history) {
  // Views of one resource can differ in their channels.
  std::string channels;
  for (const PixelStep& step : history.steps) {
    if (step.channels.size() > channels.size()) channels = step.channels;
  }
  const std::string& format = history.steps.back().copy.format;
  const bool mixed = std::ranges::any_of(
      history.steps, [&](const PixelStep& step) { return step.copy.format != format; });
  std::vector<Column> columns = {{"FROM"}, {"KIND"}, {"EVENT", Align::Right}};
  if (mixed) columns.push_back({"FORMAT"});
  for (const char letter : channels) columns.push_back({{letter}, Align::Right});
  columns.push_back({"BYTES", Align::Right});
  columns.push_back({"CHANGED BY"});

  Table table(columns);
  const auto add_missing = [&](const std::vector<MissingWrite>& writes) {
    for (const MissingWrite& write : writes) {
      Row row = {"missing", write.kind, std::to_string(write.event)};
      row.resize(columns.size() - 1, "?");
      row.push_back(write.reason());
      table.add(std::move(row));
    }
  };
  for (const PixelStep& step : history.steps) {
    add_missing(step.missing);
    Row row = {copy_name(step.copy), step.copy.kind, text("{}", step.copy.event)};
    if (mixed) row.push_back(step.copy.format);
    for (const char letter : channels) {
      const size_t at = step.channels.find(letter);
      row.push_back(at == std::string::npos ? "" : channel_text(step.value[at], step.integer));
    }
    row.push_back(hex_text(step.bytes));
    row.push_back(step.changed.value_or(false) ? cause_text(step) : "");
    table.add(std::move(row));
  }
  add_missing(history.missing);
  const PixelQuery& query = history.query;
  print_line(escaped(text("{} at {}, {}{}", resource_text(query.resource, history.resource_name),
                          query.x, query.y, mixed ? "" : ": " + format)));
  table.print();
  if (history.format_note) print_note(*history.format_note + ", with --format");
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
    usage.option("--event", "N", event_, "Only as this event found it, before it ran");
    usage.option("--after", "N", after_, "Only as this event left it");
    usage.option("--format", "NAME", query_.format, "Read it as a view of this format would");
    usage.json_flag(json_);
    usage.example("pixel game.frame --resource 16 640 360");
    usage.example("pixel game.frame --resource \"Scene depth\" 12 40 --plane 1");
    usage.example("pixel game.frame --resource 16 640 360 --event 412");
  }

  ExitCode run() override {
    const FrameFile file(file_);
    query_.resource = resource_from_word(file, resource_);
    query_.moment = given_moment(file, event_, after_);
    const PixelHistory history = pixel_history(file, query_);
    if (json_) {
      print_line(pixel_history_json(history));
    } else if (history.steps.empty() && !history.missing.empty()) {
      print_note("that texel is unknown: " + history.missing.back().reason());
    } else if (history.steps.empty()) {
      print_note("no contents or checkpoint holds that texel; `frameproof resource` lists them");
    } else {
      print_history(history);
    }
    return query_.moment && history.steps.empty() ? ExitCode::Incomplete : ExitCode::Fine;
  }

  std::string resource_;
  PixelQuery query_;
  std::optional<uint64_t> event_, after_;
};

const Registration<Pixel> pixel_registration("pixel", "Follow one texel through the frame");

}  // namespace
}  // namespace fp
