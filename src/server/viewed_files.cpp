#include "server/viewed_files.h"

#include <fstream>

#include <charconv>
#include "base/files.h"
#include "inspect/pixel_history.h"
#include "inspect/texel_image.h"
#include "report/time_json.h"
#include "store/frame_file.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kLargestReport = 256 * kMiB;
constexpr int kDeepestReport = 16;

[[noreturn]] void not_a_report(const fs::path& path, std::string_view cause) {
  bad_input("{} is not a report: {}; make one with `frameproof verify FILE --json > {}`",
            path.string(), cause, path.string());
}

// One element for each capture that was verified.
Json read_reports(const fs::path& path) {
  const std::string whole = decoded_text(read_file(path, kLargestReport));
  const bool starts_as_json = trimmed(whole).find_first_of("[{") == 0;
  if (starts_as_json && nests_deeper_than(kDeepestReport, whole))
    not_a_report(path, "it nests more than 16 deep");
  Json json = Json::parse(whole, nullptr, false);
  if (json.is_discarded()) not_a_report(path, "it is not valid JSON");
  return json.is_array() ? json : Json::array({std::move(json)});
}

// A report has a differing texel as bytes, and only the capture says what they mean.
void add_values(const FrameFile& file, Json& finding) {
  if (finding.value("unit", "") != "texels") return;
  const CheckpointInfo copy =
      find_checkpoint(file, CheckpointId{finding.at("checkpoint").get<uint64_t>()});
  const PlaneLayout layout = copy_layout(copy);
  for (const std::string key : {"captured", "replayed"}) {
    const std::string hex = finding.at(key);
    Bytes bytes(hex.size() / 2);
    for (size_t i = 0; i < bytes.size(); ++i)
      std::from_chars(&hex[2 * i], &hex[2 * i + 2], bytes[i], 16);
    if (bytes.empty() || layout.block_width != 1 || bytes.size() != layout.block_bytes) continue;
    for (const PixelStep step = *lone_texel(copy, bytes); const double value : step.value)
      finding[key + "_value"].push_back(channel_text(value, step.integer));
  }
}

// Copies of a capture are the same capture, so of several reports on it the one that names this
// very file is preferred.
bool attach_report(const Json& reports, ViewedFile& file) {
  const FrameFile capture(file.path);
  const std::string identity = to_hex(capture.identity());
  const Json* chosen = nullptr;
  for (const Json& report : reports) {
    if (report.contains("error") || report.at("capture") != identity) continue;
    std::error_code absent;
    if (!chosen || fs::equivalent(report.at("file").get<std::string>(), file.path, absent))
      chosen = &report;
  }
  if (!chosen) return false;
  Json report = *chosen;
  for (Json& each : report.at("checkpoints")) {
    std::ignore = each.at("verdict");
    add_values(capture, each);
  }
  file.report = report.dump();
  return true;
}

}  // namespace

std::vector<ViewedFile> open_for_viewing(const std::vector<fs::path>& captures,
                                         const fs::path& report) {
  std::vector<ViewedFile> files;
  files.reserve(captures.size());
  for (const fs::path& path : captures) files.push_back({FrameFile(path).path()});
  if (report.empty()) return files;
  try {
    const Json reports = read_reports(report);
    bool fits = false;
    for (ViewedFile& file : files) fits |= attach_report(reports, file);
    if (!fits) {
      bad_input("{} is not a report on {}; make one with `frameproof verify FILE --json`",
                report.string(), files.size() == 1 ? captures[0].string() : "any of the captures");
    }
  } catch (const Json::exception&) {
    not_a_report(report, "it lacks keys that `verify` writes");
  }
  return files;
}

void attach_times(std::vector<ViewedFile>& files, const fs::path& result) {
  const TimeResult times = read_time_result(result);
  bool fits = false;
  for (ViewedFile& file : files) {
    if (capture_identity(FrameFile(file.path)) != times.capture) continue;
    file.times = time_result_json(times).dump();
    fits = true;
  }
  if (!fits) {
    bad_input(
        "{} holds the times of another capture; make it again with `frameproof time FILE -o {}`",
        result.string(), result.string());
  }
}

}  // namespace fp
