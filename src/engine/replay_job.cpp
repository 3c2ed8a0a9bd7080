#include "engine/replay_job.h"

#include "store/staged_file.h"

namespace fp {

Replayed ReplayJob::run(JobSite& site) const {
  const FrameFile original(file);
  const std::unique_ptr<Replayer> replayer = site.load(original, rules);
  std::optional<StagedFile> spool;  // Never committed, so it is removed.
  ReplayRequest request{.runs = runs, .progress = site.progress()};
  if (output) request.spool = spool.emplace(*output).temporary();
  Replayed result{.replayed_on = site.device().ran_on(),
                  .gaps = static_cast<uint64_t>(original.count("gaps")),
                  .problems = replayer->replay(request),
                  .edits = replayer->edits()};
  if (!output) return result;

  // These describe the program's run, not this one.
  auto meta = meta_without(original, {"adapter", "budget", "peak_readback"});
  meta["replay_of"] = original.path().filename().string();
  for (const auto& [rule, events] : result.edits.rules) {
    std::string& all = meta["rules"];
    all += (all.empty() ? "" : "\n") + rule;
  }
  result.sealed = seal_spool(site.backend, {.spool = *request.spool,
                                            .output = *output,
                                            .meta = std::move(meta),
                                            .progress = site.progress()});
  result.gaps = result.sealed->summary.gaps;
  return result;
}

}  // namespace fp
