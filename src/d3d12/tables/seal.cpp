#include "d3d12/tables/seal.h"

#include <deque>

#include "base/text.h"
#include "d3d12/tables/all_tables.h"
#include "d3d12/tables/spooled_blobs.h"
#include "format/spool_reader.h"

namespace fp {
namespace {

// Fills the tables, and reads only those blobs that they need.
class Sealer {
 public:
  Sealer(FrameWriter& file, const std::filesystem::path& path, uint64_t damaged_from)
      : spool_(path, damaged_from), blobs_(path), file_(file), tables_(file), records_(file) {
    file.blob_source = std::bind_front(&Sealer::blob, this);
  }
  Sealer(const Sealer&) = delete;
  Sealer& operator=(const Sealer&) = delete;
  ~Sealer() { file_.blob_source = nullptr; }

  SealSummary read(KeptChunks kept, const std::stop_token& stop) {
    for (uint64_t index = 0; index < kept.end; ++index) {
      if (stop.stop_requested()) return {};
      std::optional<Chunk> chunk = spool_.next();
      if (!chunk) break;
      if (index < kept.first) continue;
      if (chunk->kind == kBlobChunk) {
        places_.try_emplace(chunk->blob.hash, std::move(*chunk));
        continue;
      }
      Step step = step_from(spool_.format(),
                            {.kind = chunk->kind, .bytes = std::exchange(chunk->bytes, {})});
      if (StepWriter::is_blob(step.bytes))
        places_.try_emplace(hash_bytes(step.bytes), std::move(*chunk));
      if (step.kind == steps::Kind::Data) tables_.see(unpacked<steps::Data>(step.bytes));
      held_.push_back(std::move(step));
      while (!held_.empty() && !tables_.waits()) add_first_held(true);
    }
    while (!held_.empty()) add_first_held(false);
    const std::string why = why_cut_short(kept);
    if (!why.empty()) tables_.add_last_gap(GapKind::Truncated, why);
    SealSummary summary = tables_.finish();
    summary.cut_short = !why.empty();
    tables_.disassemble();
    return summary;
  }

 private:
  std::optional<Bytes> blob(Hash hash) {
    const auto place = places_.find(hash);
    if (place == places_.end()) return std::nullopt;
    const Chunk& chunk = place->second;
    const std::optional<ByteView> found = blobs_.read(chunk.blob);
    if (!found) return std::nullopt;
    Bytes bytes(found->begin(), found->end());
    if (chunk.kind == kBlobChunk) return bytes;
    return steps::upgraded(spool_.format(), steps::known_kind(chunk.kind), std::move(bytes));
  }

  // A submission, and all behind it, is held until the bytes that its calls read have come.
  void add_first_held(bool may_wait) {
    const Step& step = held_.front();
    const AllTables::Outcome outcome = tables_.add(step, may_wait);
    if (outcome == AllTables::Outcome::Waits) return;
    if (outcome == AllTables::Outcome::MustKeep)
      records_.add(std::to_underlying(step.kind), step.bytes);
    held_.pop_front();
  }

  std::string why_cut_short(KeptChunks kept) const {
    if (kept.snapshots)
      return kept.cut_short ? "a last snapshot was not finished, and is left out" : "";
    if (spool_.bytes_left() > 0) {
      return text("the last {} bytes of the spool are cut short or damaged", spool_.bytes_left());
    }
    // A whole run ends with its process, which leaves no last step.
    return tables_.has_ended() ? "" : "the program ended before the capture did";
  }

  SpoolReader spool_;
  BlobReader blobs_;
  std::unordered_map<Hash, Chunk> places_;
  FrameWriter& file_;
  AllTables tables_;
  StepWriter records_;
  std::deque<Step> held_;
};

SealSummary seal_up_to(const SealRequest& request, uint64_t damaged_from) {
  const KeptChunks kept = kept_chunks(request.spool, damaged_from);
  FrameWriter file(request.output);
  file.set_meta("api", "d3d12");
  for (const auto& [key, value] : request.meta) file.set_meta(key, value);
  std::packaged_task<SealSummary(std::stop_token)> fill_tables([&](const std::stop_token& stop) {
    return Sealer(file, request.spool, damaged_from).read(kept, stop);
  });
  std::future<SealSummary> filled = fill_tables.get_future();
  const std::jthread thread(std::move(fill_tables));
  move_blobs(request, damaged_from, kept, file.blobs());
  const SealSummary summary = filled.get();
  if (request.before_commit) request.before_commit(summary);
  file.commit();
  return summary;
}

}  // namespace

// The tables run ahead of the blobs, so damage among those means starting over.
SealSummary seal(const SealRequest& request) {
  for (uint64_t damaged_from = UINT64_MAX;;) {
    try {
      return seal_up_to(request, damaged_from);
    } catch (const DamagedBlob& damaged) {
      damaged_from = damaged.start;
    }
  }
}

}  // namespace fp
