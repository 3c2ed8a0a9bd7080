// frameproof export: writes checkpoints and contents as pictures, or as their exact bytes.

#include "base/characters.h"
#include "cli/asking.h"
#include "format/setting_values.h"
#include "inspect/buffer_contents.h"
#include "inspect/given_ids.h"
#include "inspect/image_files.h"
#include "inspect/overlay_image.h"
#include "inspect/reading_formats.h"
#include "inspect/resource_copies.h"
#include "report/output.h"
#include "report/progress.h"
#include "report/provenance_text.h"
#include "store/staged_file.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

struct Written {
  CheckpointInfo copy;
  fs::path path;
  uint64_t size = 0;
};

struct Skipped {
  CheckpointId checkpoint = CheckpointId::None;
  std::string reason;
};

struct Exports {
  std::vector<Written> files;
  std::vector<Skipped> skipped;
};

// `pieces` follow one another. Only a buffer has several, and it can only be written as .raw.
Written save(const FrameFile& file, const std::vector<CheckpointInfo>& pieces,
             std::optional<uint64_t> sample, const fs::path& path) {
  if (std::error_code absent; fs::equivalent(path, file.path(), absent)) {
    bad_input("{} is the capture itself; name another file", path.string());
  }
  Bytes bytes = encode_for(file, pieces.front(), sample, path);
  for (const CheckpointInfo& piece : std::span(pieces).subspan(1)) {
    const Bytes more = encode_for(file, piece, sample, path);
    bytes.insert(bytes.end(), more.begin(), more.end());
  }
  write_whole_file(path, bytes);
  return {pieces.front(), path, bytes.size()};
}

Exports export_all(const FrameFile& file, const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) bad_input("cannot make the folder {}: {}", folder.string(), error.message());

  std::vector<CheckpointInfo> images = list_checkpoints(file);
  std::erase_if(images, [](const CheckpointInfo& copy) { return copy.is_buffer(); });
  Exports result;
  ProgressBar bar;
  for (const CheckpointInfo& image : images) {
    bar.update("Exporting", result.files.size() + result.skipped.size(), images.size());
    if (const auto reason = why_no_picture(image)) {
      result.skipped.push_back({image.id, *reason});
    } else {
      result.files.push_back(save(file, {image}, 0, folder / picture_file_name(image)));
    }
  }
  return result;
}

void print_files(const Exports& result) {
  for (const Written& file : result.files) {
    print_line(escaped(file.path.string()));
    const auto note = format_note(file.copy);
    if (note && lower_case(file.path.extension().string()) != ".raw") {
      print_note(text("{}: {}, with --format", copy_name(file.copy), *note));
    }
  }
  for (const Skipped& skip : result.skipped) {
    print_note(text("checkpoint {} was left out: {}. It can be exported as .raw", skip.checkpoint,
                    skip.reason));
  }
  if (result.files.empty() && result.skipped.empty()) print_note("no checkpoint is an image");
}

Json exports_json(const Exports& result) {
  Json files = Json::array();
  for (const Written& file : result.files) {
    files.push_back({{file.copy.is_contents ? "contents" : "checkpoint",
                      file.copy.bytes ? Json() : Json(file.copy.id)},
                     {"path", file.path.string()},
                     {"size", file.size}});
    if (file.copy.viewed_as.size() > 1) files.back()["viewed_as"] = file.copy.viewed_as;
  }
  Json skipped = Json::array();
  for (const Skipped& skip : result.skipped) {
    skipped.push_back({{"checkpoint", skip.checkpoint}, {"reason", skip.reason}});
  }
  return {{"files", files}, {"skipped", skipped}};
}

class Export : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.option("--checkpoint", "ID", checkpoint_, "Write this checkpoint");
    usage.option("--contents", "ID", contents_, "Write this row of contents");
    usage.option("--resource", "ID", resource_, "Write the initial contents of this id or name");
    usage.option("--subresource", "N", subresource_, "Which subresource of --resource, or else 0");
    moment_.declare(usage);
    usage.option("--overlay", "KIND", overlay_,
                 "With a draw: highlight, wireframe, depth, stencil or overdraw");
    usage.option("--format", "NAME", format_, "Read it as a view of this format would");
    usage.option("--sample", "N", sample_, "Which sample of a multisampled image");
    usage.flag("--all", all_, "Write a PNG of every checkpoint that is an image");
    usage
        .option("-o,--output", "OUT", output_,
                "A .png, .exr, .dds, .npy or .raw file, or with --all a folder")
        .required = true;
    redo_.declare(usage);
    usage.json_flag(json_);
    usage.example("export game.frame --checkpoint 3 -o shadow.png");
    usage.example("export game.frame --checkpoint 5 --sample 2 -o depth.exr");
    usage.example("export game.frame --resource Bricks --subresource 1 -o bricks.dds");
    usage.example("export game.frame --resource Resolved --event 412 -o input.png");
    usage.example("export game.frame --resource 16 --after 412 --overlay depth -o z.png");
    usage.example("export game.frame --all -o pictures");
  }

  std::vector<CheckpointInfo> chosen(const FrameFile& file) const {
    if (checkpoint_) return {find_checkpoint(file, CheckpointId{*checkpoint_})};
    if (contents_) return {find_contents(file, *contents_)};
    return initial_contents(file, resource_from_word(file, *resource_), subresource_.value_or(0));
  }

  ExitCode run() override {
    if (all_ + checkpoint_.has_value() + contents_.has_value() + resource_.has_value() != 1) {
      bad_input("give one of --checkpoint ID, --contents ID, --resource ID and --all");
    }
    if (all_ && sample_) bad_input("--sample does not go with --all, which writes sample 0");
    if (all_ && format_) bad_input("--format does not go with --all; export one image with it");
    if (subresource_ && !resource_) bad_input("--subresource goes with --resource");
    if ((moment_.event || moment_.after) && !resource_)
      bad_input("--event and --after go with --resource");
    if (overlay_ && !moment_.event && !moment_.after)
      bad_input("--overlay goes with --resource, and a draw as --after N");
    const FrameFile file(file_);
    if (const auto moment = moment_.in(file)) return export_at(file, *moment);
    const Exports result = all_ ? export_all(file, output_) : export_one(file, chosen(file));
    json_ ? print_json(exports_json(result)) : print_files(result);
    return result.skipped.empty() ? ExitCode::Fine : ExitCode::Incomplete;
  }

  Exports export_one(const FrameFile& file, std::vector<CheckpointInfo> pieces) const {
    if (format_) read_as(pieces.front(), *format_);
    return {.files = {save(file, pieces, sample_, output_)}};
  }

  ExitCode export_at(const FrameFile& file, Moment moment) {
    check_outputs({file_}, {output_});
    BufferContents contents(file, redo_.redo(file));
    const ObjectId resource = resource_from_word(file, *resource_);
    const HeldImage held = contents.origins().place_of(resource).is_buffer
                               ? whole_buffer(contents, moment, resource)
                               : image_at(contents.origins(), moment, resource);
    const Exports result = held.copy ? export_one(file, {*held.copy}) : Exports{};
    Json json = exports_json(result);
    const Json origin = held_image_json(held);
    for (const char* key : {"source", "missing", "reason", "replay"}) json[key] = origin[key];
    if (json_) {
      print_json(json);
    } else if (held.copy) {
      print_files(result);
      print_provenance(json["replay"]);
    } else {
      print_note(text("nothing was written, since it is unknown: {}{}", held.reason(),
                      held.missing || overlay_ ? redo_.hint() : ""));
    }
    return exit_code_of_answer(json["source"], json["replay"]);
  }

  HeldImage whole_buffer(BufferContents& contents, Moment moment, ObjectId buffer) const {
    if (overlay_) bad_input("resource {} is a buffer, which has no overlay", buffer);
    BufferBytes all = contents.at(moment, buffer, 0, UINT64_MAX);
    if (!all.missing.empty())
      return {.missing = missing_write(contents.origins().file(), all.missing.back())};
    if (!all.holds(0, all.bytes.size()))
      return {.why_unknown = "the capture holds only parts of it, which `frameproof buffer` shows"};
    return {.copy = CheckpointInfo{.kind = "buffer",
                                   .resource = buffer,
                                   .width = all.bytes.size(),
                                   .height = 1,
                                   .depth = 1,
                                   .samples = 1,
                                   .size = all.bytes.size(),
                                   .bytes = std::make_shared<Bytes>(std::move(all.bytes))},
            .provenance = std::move(all.provenance)};
  }

  HeldImage image_at(Origins& origins, Moment moment, ObjectId texture) {
    const FrameFile& file = origins.file();
    ImageSlice image = whole_image(origins, texture, subresource_.value_or(0));
    if (!overlay_) return held_image(origins, moment, image, redo_.redo(file));

    image.all_slices = false;
    const Overlay kind = overlay_named(*overlay_);
    Redone<Bytes> marks =
        draw_overlay(origins, kind, moment, image, sample_.value_or(0), redo_.redo(file));
    if (!marks.value) return {.why_unknown = std::move(marks.why_unknown)};
    CheckpointInfo made = image_like(origins, moment.event, image);
    made.format = "R8_UINT";
    if (lower_case(output_.extension().string()) == ".png") {
      HeldImage under = held_image(origins, moment, image, redo_.redo(file));
      if (!under.copy) return under;
      if (format_) read_as(*under.copy, *format_);
      Picture picture =
          make_picture(*under.copy, checkpoint_bytes(file, *under.copy, sample_.value_or(0)));
      paint_overlay(picture, kind, *marks.value);
      made.format = "R8G8B8A8_UNORM";
      marks.value->clear();
      for (const auto pixel :
           picture.rgb | std::views::chunk(3) | std::views::take(made.width * made.height))
        marks.value->insert(marks.value->end(), {pixel[0], pixel[1], pixel[2], UINT8_MAX});
    }
    sample_.reset();
    format_.reset();
    made.resource_format = made.format;
    made.viewed_as.clear();
    made.plane = 0;
    made.samples = 1;
    made.size = marks.value->size();
    made.bytes = std::make_shared<Bytes>(std::move(*marks.value));
    return {.copy = std::move(made), .provenance = std::move(marks.provenance)};
  }

  fs::path output_;
  std::optional<uint64_t> checkpoint_;
  std::optional<uint64_t> contents_;
  std::optional<std::string> resource_;
  std::optional<uint64_t> subresource_;
  std::optional<uint64_t> sample_;
  MomentFlags moment_;
  RedoFlags redo_;
  std::optional<std::string> overlay_;
  std::optional<std::string> format_;
  bool all_ = false;
};

const Registration<Export> export_registration(
    "export", "Write images and buffers as PNG, EXR, DDS, NumPy or raw bytes");

}  // namespace
}  // namespace fp
