#include "seal/spooled_blobs.h"

#include "format/spool_reader.h"
#include "store/stored_step.h"

namespace fp {
namespace {

constexpr uint64_t kBytesForOneThread = 2 * kMiB;

void add_blobs(const std::filesystem::path& spool, std::vector<SpooledBlob> some, uint64_t bytes,
               BlobWriter& blobs) {
  if (some.empty()) return;
  blobs.add(bytes, [spool, some = std::move(some)](const BlobWriter::Take& take) {
    BlobReader reader(spool);
    for (const SpooledBlob& blob : some) {
      const std::optional<ByteView> found = reader.read(blob);
      if (!found) throw DamagedBlob(blob.start);
      take(blob.hash, *found);
    }
  });
}

}  // namespace

void move_blobs(const ApiTables& api, const SealRequest& request, uint64_t damaged_from,
                KeptChunks kept, BlobWriter& blobs) {
  SpoolReader spool(request.spool, damaged_from);
  const uint64_t total = spool.bytes_left();
  std::vector<SpooledBlob> gathered;
  uint64_t bytes = 0;
  const auto hand_over = [&] {
    add_blobs(request.spool, std::exchange(gathered, {}), std::exchange(bytes, 0), blobs);
  };
  for (uint64_t index = 0; index < kept.end; ++index) {
    std::optional<Chunk> chunk = spool.next();
    if (!chunk) break;
    if (index < kept.first) continue;
    if (request.progress) request.progress("Sealing", total - spool.bytes_left(), total);
    if (chunk->kind == kBlobChunk) {
      bytes += gathered.emplace_back(std::move(chunk->blob)).size;
      if (bytes >= kBytesForOneThread) hand_over();
      continue;
    }
    const steps::Kind kind = steps::known_kind(chunk->kind);
    if (!steps::is_for_replay(kind)) continue;
    Bytes step = api.upgraded(spool.format(), kind, std::move(chunk->bytes));
    if (StepWriter::is_blob(step)) blobs.add(std::move(step));
  }
  hand_over();
  blobs.finish();
}

}  // namespace fp
