// frameproof pixel: one texel at every saved state of its resource, or draw by draw.
#include <algorithm>

#include "base/characters.h"
#include "base/text.h"
#include "cli/asking.h"
#include "inspect/given_ids.h"
#include "inspect/pixel_draws.h"
#include "inspect/pixel_history.h"
#include "report/checkpoint_text.h"
#include "report/output.h"
#include "report/pixel_draws_text.h"
#include "report/provenance_text.h"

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
    moment_.declare(usage);
    usage.flag("--draws", draws_, "List each draw, clear and copy over it, with their fragments");
    usage.option("--format", "NAME", query_.format, "Read it as a view of this format would");
    redo_.declare(usage);
    usage.json_flag(json_);
    usage.example("pixel game.frame --resource 16 640 360");
    usage.example("pixel game.frame --resource \"Scene depth\" 12 40 --plane 1");
    usage.example("pixel game.frame --resource 16 640 360 --event 412");
    usage.example("pixel game.frame --resource 16 640 360 --draws");
  }

  ExitCode run() override {
    const FrameFile file(file_);
    query_.resource = resource_from_word(file, resource_);
    query_.moment = moment_.in(file);
    Redo* const redo = redo_.redo(file);
    const PixelHistory history = pixel_history(file, query_, draws_ ? nullptr : redo);
    Json json = pixel_history_json(history);
    if (draws_) return list_draws(file, history, redo, json);
    if (json_) {
      print_json(json);
    } else if (history.steps.empty() && !history.missing.empty()) {
      print_note(text("that texel is unknown: {}{}",
                      query_.moment ? history.why_unknown : history.missing.back().reason(),
                      query_.moment ? redo_.hint() : ""));
    } else if (history.steps.empty()) {
      print_note("no contents or checkpoint holds that texel; `frameproof resource` lists them");
    } else {
      print_history(history);
      print_provenance(provenance_json(history.provenance));
    }
    return query_.moment ? exit_code_of_answer(json["source"], json["replay"]) : ExitCode::Fine;
  }

  ExitCode list_draws(const FrameFile& file, const PixelHistory& history, Redo* redo, Json& json) {
    const Json& draws = json["draws"] = pixel_draws_json(file, query_, redo, redo_.bar().updater());
    redo_.bar().erase();
    ExitCode code = ExitCode::Fine;
    for (const Json& draw : draws)
      code = std::max(code,
                      exit_code_of_answer(draw["note"].is_null() ? draw["source"] : Json("unknown"),
                                          draw["replay"]));
    if (json_) {
      print_json(json);
      return code;
    }
    print_line(escaped(text("{} at {}, {}", resource_text(query_.resource, history.resource_name),
                            query_.x, query_.y)));
    print_pixel_draws(draws);
    if (code == ExitCode::Incomplete && !redo_.hint().empty())
      print_note("some of it is unknown" + redo_.hint());
    return code;
  }

  std::string resource_;
  PixelQuery query_;
  MomentFlags moment_;
  RedoFlags redo_;
  bool draws_ = false;
};

const Registration<Pixel> pixel_registration("pixel", "Follow one texel through the frame");

}  // namespace
}  // namespace fp
