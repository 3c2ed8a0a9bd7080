// frameproof export: writes checkpoints as pictures, or as their exact bytes.
#include <cctype>

#include "cli/command.h"
#include "cli/reading_json.h"
#include "inspect/png.h"
#include "store/staged_file.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

std::string lower_extension(const fs::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return extension;
}

Bytes png_of(const FrameFile& file, const CheckpointInfo& checkpoint, uint64_t sample) {
  return encode_png(make_picture(checkpoint, checkpoint_bytes(file, checkpoint, sample)));
}

ExportedFile save(const FrameFile& file, CheckpointId id, const fs::path& path, ByteView bytes) {
  if (std::error_code absent; fs::equivalent(path, file.path(), absent)) {
    bad_input("{} is the capture itself; name another file", path.string());
  }
  write_whole_file(path, bytes);
  return {id, path, bytes.size()};
}

ExportedFile export_one(const FrameFile& file, CheckpointId id, std::optional<uint64_t> sample,
                        const fs::path& path) {
  const CheckpointInfo checkpoint = find_checkpoint(file, id);
  const std::string extension = lower_extension(path);
  if (extension == ".raw") return save(file, id, path, checkpoint_bytes(file, checkpoint, sample));
  if (extension != ".png") {
    bad_input("cannot tell what to write to {}: end its name with .png or .raw", path.string());
  }
  if (const auto reason = why_no_picture(checkpoint)) {
    bad_input("checkpoint {} has no picture: {}; export it as .raw", std::to_underlying(id),
              *reason);
  }
  return save(file, id, path, png_of(file, checkpoint, sample.value_or(0)));
}

ExportResult export_all(const FrameFile& file, const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) bad_input("cannot make the folder {}: {}", folder.string(), error.message());

  ExportResult result;
  for (const CheckpointInfo& checkpoint : list_checkpoints(file)) {
    if (checkpoint.is_buffer()) continue;
    if (const auto reason = why_no_picture(checkpoint)) {
      result.skipped.push_back({checkpoint.id, *reason});
    } else {
      result.files.push_back(save(file, checkpoint.id, folder / picture_file_name(checkpoint),
                                  png_of(file, checkpoint, 0)));
    }
  }
  return result;
}

void print_result(const ExportResult& result) {
  for (const ExportedFile& file : result.files) print_line(escaped(file.path.string()));
  for (const SkippedCheckpoint& skip : result.skipped) {
    print_note(text("checkpoint {} was left out: {}; export it as .raw",
                    std::to_underlying(skip.checkpoint), skip.reason));
  }
  if (result.files.empty() && result.skipped.empty()) print_note("no checkpoint is an image");
}

class Export : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.option("--checkpoint", "ID", checkpoint_, "The checkpoint to write");
    usage.option("--sample", "N", sample_, "Which sample of a multisampled checkpoint");
    usage.flag("--all", all_, "Write a PNG of every checkpoint that is an image");
    usage.option("-o,--output", "OUT", output_, "A .png or .raw file, or with --all a folder")
        .required = true;
    usage.json_flag(json_);
    usage.example("export game.frame --checkpoint 3 -o shadow.png");
    usage.example("export game.frame --checkpoint 5 --sample 2 -o depth.raw");
    usage.example("export game.frame --all -o pictures");
  }

  ExitCode run() override {
    if (all_ == checkpoint_.has_value()) bad_input("give either --checkpoint ID or --all");
    if (all_ && sample_) bad_input("--sample goes with --checkpoint; --all writes sample 0");
    const FrameFile file(file_);
    const ExportResult result =
        checkpoint_ ? ExportResult{.files = {export_one(file, CheckpointId{*checkpoint_}, sample_,
                                                        output_)}}
                    : export_all(file, output_);
    json_ ? print_as_json(result) : print_result(result);
    return result.skipped.empty() ? ExitCode::Fine : ExitCode::Incomplete;
  }

  fs::path file_;
  fs::path output_;
  std::optional<uint64_t> checkpoint_;
  std::optional<uint64_t> sample_;
  bool all_ = false;
  bool json_ = false;
};

const Registration<Export> registration("export", "Write checkpoints as PNG or raw bytes");

}  // namespace
}  // namespace fp
