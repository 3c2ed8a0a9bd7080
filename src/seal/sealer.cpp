#include "seal/sealer.h"

#include <deque>

#include "base/text.h"
#include "format/spool_reader.h"
#include "model/stored_form.h"
#include "seal/spooled_blobs.h"

namespace fp {
namespace {

// Fills the tables, and reads only those blobs that they need.
class Sealer {
 public:
  Sealer(const ApiTables& api, FrameWriter& file, const std::filesystem::path& path,
         uint64_t damaged_from)
      : api_(api),
        spool_(path, damaged_from),
        blobs_(path),
        file_(file),
        tables_(api.make(file)),
        records_(file) {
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
      const steps::Kind kind = steps::known_kind(chunk->kind);
      StoredStep step{chunk->kind,
                      api_.upgraded(spool_.format(), kind, std::exchange(chunk->bytes, {}))};
      if (StepWriter::is_blob(step.bytes))
        places_.try_emplace(hash_bytes(step.bytes), std::move(*chunk));
      if (kind == steps::Kind::Data) tables_->see(unpacked<steps::Data>(step.bytes));
      held_.push_back(std::move(step));
      while (!held_.empty() && !tables_->waits()) add_first_held(true);
    }
    while (!held_.empty()) add_first_held(false);
    const std::string why = why_cut_short(kept);
    if (!why.empty()) tables_->add_last_gap(GapKind::Truncated, why);
    SealSummary summary = tables_->finish();
    summary.cut_short = !why.empty();
    tables_->disassemble();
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
    return api_.upgraded(spool_.format(), steps::known_kind(chunk.kind), std::move(bytes));
  }

  // A submission, and all behind it, is held until the bytes that its calls read have come.
  void add_first_held(bool may_wait) {
    const StoredStep& step = held_.front();
    const StepTables::Outcome outcome = tables_->add(step, may_wait);
    if (outcome == StepTables::Outcome::Waits) return;
    if (outcome == StepTables::Outcome::MustKeep) records_.add(step.kind, step.bytes);
    held_.pop_front();
  }

  std::string why_cut_short(KeptChunks kept) const {
    if (kept.snapshots)
      return kept.cut_short ? "a last snapshot was not finished, and is left out" : "";
    if (spool_.bytes_left() > 0) {
      return text("the last {} bytes of the spool are cut short or damaged", spool_.bytes_left());
    }
    // A whole run ends with its process, which leaves no last step.
    return tables_->has_ended() ? "" : "the program ended before the capture did";
  }

  const ApiTables& api_;
  SpoolReader spool_;
  BlobReader blobs_;
  std::unordered_map<Hash, Chunk> places_;
  FrameWriter& file_;
  std::unique_ptr<StepTables> tables_;
  StepWriter records_;
  std::deque<StoredStep> held_;
};

SealSummary seal_up_to(const ApiTables& api, const SealRequest& request, uint64_t damaged_from) {
  const KeptChunks kept = kept_chunks(request.spool, damaged_from);
  FrameWriter file(request.output);
  file.set_meta("api", api.api);
  for (const auto& [key, value] : request.meta) file.set_meta(key, value);
  std::packaged_task<SealSummary(std::stop_token)> fill_tables([&](const std::stop_token& stop) {
    return Sealer(api, file, request.spool, damaged_from).read(kept, stop);
  });
  std::future<SealSummary> filled = fill_tables.get_future();
  const std::jthread thread(std::move(fill_tables));
  move_blobs(api, request, damaged_from, kept, file.blobs());
  const SealSummary summary = filled.get();
  if (request.before_commit) request.before_commit(summary);
  file.commit();
  return summary;
}

}  // namespace

std::string api_of_spool(const std::filesystem::path& spool) {
  SpoolReader reader(spool);
  while (const std::optional<Chunk> chunk = reader.next()) {
    if (chunk->kind == std::to_underlying(steps::Kind::Restart)) continue;
    if (chunk->kind != std::to_underlying(steps::Kind::Meta)) break;
    const auto meta = read_fields<steps::Meta>(chunk->bytes, reader.format());
    if (meta.key == "api") return meta.value;
  }
  return {};
}

// The tables run ahead of the blobs, so damage among those means starting over.
SealSummary seal(const ApiTables& api, const SealRequest& request) {
  for (uint64_t damaged_from = UINT64_MAX;;) {
    try {
      return seal_up_to(api, request, damaged_from);
    } catch (const DamagedBlob& damaged) {
      damaged_from = damaged.start;
    }
  }
}

}  // namespace fp
