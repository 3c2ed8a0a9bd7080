#include "engine/cut_job.h"

#include "engine/cut_choice.h"
#include "engine/stretches.h"
#include "store/staged_file.h"

namespace fp {
namespace {

std::string json_array(const std::vector<uint64_t>& ids) {
  std::vector<std::string> words;
  words.reserve(ids.size());
  for (const uint64_t id : ids) words.push_back(text("{}", id));
  return "[" + joined(words, ",") + "]";
}

}  // namespace

CutRequest cut_of_event(const FrameFile& file, uint64_t event) {
  Statement row = file.prepare(
      "SELECT call, EXISTS (SELECT 1 FROM draws WHERE event = ?1) FROM events WHERE id = ?1");
  if (!row.with(event).step())
    bad_input("the capture has no event {}; `frameproof draws` lists what can be cut", event);
  if (!row.integer(1)) {
    bad_input(
        "event {} is {}, and only a draw or a dispatch can be cut; `frameproof draws` lists them",
        event, row.string(0));
  }
  return {EventId{event}, EventId{event}};
}

CutRequest cut_of_pass(const FrameFile& file, uint64_t pass) {
  Statement row = file.prepare("SELECT first_event, last_event FROM passes WHERE id = ?");
  if (!row.with(pass).step())
    bad_input("the capture has no pass {}; `frameproof passes` lists them", pass);
  return {row.number<EventId>(0), row.number<EventId>(1)};
}

CutFile CutJob::run(JobSite& site) const {
  const FrameFile whole(file);
  const StagedFile spool(output);  // Never committed, so it is removed.
  BufferContents buffers(whole);
  CutSummary summary = site.load(whole)->cut(request, may_run, choose_for_cut,
                                             live_bytes_in(buffers), spool.temporary());

  // These are only true of the whole.
  auto meta = meta_without(whole, {"whole_run", "budget", "peak_readback", "first_frame",
                                   "debug_layer", "cut_original_command"});
  // Bytes that were a replay's in the original are no more the live run's in a cut of it.
  const auto has_replayed = [&](const char* key) {
    return meta[key].size() > json_array({}).size();
  };
  if (has_replayed("cut_replayed_contents") || has_replayed("cut_replayed_checkpoints"))
    meta["cut_of_replayed"] = "1";
  meta["cut_of"] = whole.path().filename().string();
  meta["cut_original_events"] =
      json_array({std::to_underlying(request.first), std::to_underlying(request.last)});
  meta["cut_events"] =
      json_array({std::to_underlying(summary.first_event), std::to_underlying(summary.last_event)});
  if (request.command) meta["cut_original_command"] = std::to_string(*request.command);
  meta["cut_with_dependencies"] = request.with_dependencies ? "1" : "0";
  meta["cut_replayed_contents"] = json_array(summary.replayed_contents);
  meta["cut_replayed_checkpoints"] = json_array(summary.replayed_checkpoints);
  return {seal_spool(site.backend, {.spool = spool.temporary(),
                                    .output = output,
                                    .meta = std::move(meta),
                                    .progress = site.progress()}),
          std::move(summary)};
}

}  // namespace fp
