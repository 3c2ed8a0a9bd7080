#include "cli/cut_file.h"

#include "cli/output.h"
#include "store/staged_file.h"

namespace fp {
namespace {

std::string json_array(const std::vector<uint64_t>& ids) {
  std::vector<std::string> words;
  words.reserve(ids.size());
  for (const uint64_t id : ids) words.push_back(text("{}", id));
  return "[" + joined(words, ",") + "]";
}

// What says where the capture came from, without what is only true of the whole.
std::map<std::string, std::string> inherited_meta(const FrameFile& file) {
  std::map<std::string, std::string> meta;
  Statement rows = file.prepare(
      "SELECT key, value FROM meta WHERE key NOT IN ('whole_run', 'peak_readback', 'first_frame')");
  while (rows.step()) meta[rows.string(0)] = rows.string(1);
  return meta;
}

}  // namespace

CutFile cut_to_file(const FrameFile& file, const CutRequest& request, bool may_run,
                    ID3D12Device* device, const ReplayOptions& options,
                    const std::filesystem::path& output) {
  const StagedFile spool(output);  // Never committed, so it is removed.
  FileSteps source(file);
  CutSummary summary = write_cut(source, request, may_run, device, options, spool.temporary());

  std::map<std::string, std::string> meta = inherited_meta(file);
  // Bytes that were a replay's in the original are no more the live run's in a cut of it.
  const auto has_replayed = [&](const char* key) {
    return meta[key].size() > json_array({}).size();
  };
  if (has_replayed("cut_replayed_contents") || has_replayed("cut_replayed_checkpoints"))
    meta["cut_of_replayed"] = "1";
  meta["cut_of"] = file.path().filename().string();
  meta["cut_original_events"] =
      json_array({std::to_underlying(request.first), std::to_underlying(request.last)});
  meta["cut_events"] =
      json_array({std::to_underlying(summary.first_event), std::to_underlying(summary.last_event)});
  meta["cut_with_dependencies"] = request.with_dependencies ? "1" : "0";
  meta["cut_replayed_contents"] = json_array(summary.replayed_contents);
  meta["cut_replayed_checkpoints"] = json_array(summary.replayed_checkpoints);
  return {seal_and_tell(spool.temporary(), output, std::move(meta)), std::move(summary)};
}

}  // namespace fp
