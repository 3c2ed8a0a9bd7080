#include "d3d12/tables/seal.h"

#include <deque>

#include "base/text.h"
#include "d3d12/tables/all_tables.h"
#include "d3d12/tables/kept_snapshots.h"
#include "format/spool.h"

namespace fp {
namespace {

class Sealer {
 public:
  explicit Sealer(FrameWriter& file) : file_(file), tables_(file), records_(file) {}

  SealSummary read(SpoolReader& spool, KeptChunks kept, const Progress& progress) {
    const uint64_t total = spool.bytes_left();
    for (uint64_t index = 0; index < kept.end; ++index) {
      std::optional<Chunk> chunk = spool.next();
      if (!chunk) break;
      if (index < kept.first) continue;
      if (progress) progress("Sealing", total - spool.bytes_left(), total);
      if (chunk->kind == kBlobChunk) {
        file_.add_blob(chunk->hash, chunk->bytes);
        tables_.see_blob(chunk->hash, chunk->bytes);
        continue;
      }
      Step step =
          step_from(spool.format(), {.kind = chunk->kind, .bytes = std::move(chunk->bytes)});
      if (step.kind == steps::Kind::Data) tables_.see(unpacked<steps::Data>(step.bytes));
      held_.push_back(std::move(step));
      while (!held_.empty() && !tables_.waits()) add_first_held(true);
    }
    while (!held_.empty()) add_first_held(false);
    const std::string why = why_cut_short(spool, kept);
    if (!why.empty()) tables_.add_last_gap(GapKind::Truncated, why);
    SealSummary summary = tables_.finish();
    summary.cut_short = !why.empty();
    tables_.disassemble();
    return summary;
  }

 private:
  // A submission, and all behind it, is held until the bytes that its calls read have come.
  void add_first_held(bool may_wait) {
    const Step& step = held_.front();
    const AllTables::Outcome outcome = tables_.add(step, may_wait);
    if (outcome == AllTables::Outcome::Waits) return;
    if (outcome == AllTables::Outcome::MustKeep)
      records_.add(std::to_underlying(step.kind), step.bytes);
    held_.pop_front();
  }

  std::string why_cut_short(const SpoolReader& spool, KeptChunks kept) const {
    if (kept.snapshots)
      return kept.cut_short ? "a last snapshot was not finished, and is left out" : "";
    if (spool.bytes_left() > 0) {
      return text("the last {} bytes of the spool are cut short or damaged", spool.bytes_left());
    }
    // A whole run ends with its process, which leaves no last step.
    return tables_.has_ended() ? "" : "the program ended before the capture did";
  }

  FrameWriter& file_;
  AllTables tables_;
  StepWriter records_;
  std::deque<Step> held_;
};

}  // namespace

SealSummary seal(const SealRequest& request) {
  const auto& [spool, output, meta, progress, before_commit] = request;
  SpoolReader reader(spool);
  FrameWriter file(output);
  file.set_meta("api", "d3d12");
  for (const auto& [key, value] : meta) file.set_meta(key, value);
  const SealSummary summary = Sealer(file).read(reader, kept_chunks(spool), progress);
  if (before_commit) before_commit(summary);
  file.commit();
  return summary;
}

}  // namespace fp
