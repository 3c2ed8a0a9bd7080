#include "inspect/buffer_contents.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "format/spool.h"
#include "inspect/id_range.h"

namespace fp {
namespace {

constexpr uint64_t kMostCachedBytes = 256 * kMiB;

enum class Phase : uint8_t { Before, During, After };

// Something that set a range of memory: a blob, a copy, or else bytes that are not known.
struct Step {
  uint64_t event = 0;
  Phase phase = Phase::During;
  uint64_t start = 0;
  uint64_t end = 0;
  std::string blob;
  ObjectId source = ObjectId::None;
  uint64_t source_start = 0;
};

// Buffers that are placed in one heap share its memory. Any other has its own.
struct Place {
  int64_t memory = 0;
  uint64_t start = 0;
  uint64_t size = 0;
};

// Wanted: these bytes of a memory, after its first `steps` steps. They go to `into` in the result.
struct Piece {
  const std::vector<Step>* history;
  size_t steps;
  uint64_t start;
  uint64_t end;
  uint64_t into;
};

// A call that was not captured may write any buffer that a shader can. A deferred input belongs to
// a later moment than its event.
constexpr std::string_view kSteps = R"(
  SELECT event, CASE WHEN kind IN ('query', 'undefined') THEN 2 ELSE 0 END, start, size, blob, 0, 0
    FROM contents WHERE resource = ?1 AND kind NOT IN ('tile', 'geometry', 'records')
  UNION ALL SELECT event, iif(kind = 'input', 0, 2), start, size, blob, 0, 0 FROM checkpoints
    WHERE resource = ?1 AND NOT (kind = 'input' AND deferred)
  UNION ALL SELECT u.event, 1, start, coalesce(c.size, u.size), '', source, source_start
    FROM uses u LEFT JOIN buffer_copies c ON c.event = u.event WHERE resource = ?1 AND writes
  UNION ALL SELECT event, 1, start, size, '', 0, 0 FROM possible_uses WHERE resource = ?1 AND writes
  UNION ALL SELECT event, 1, 0, ?2, '', 0, 0 FROM gaps
    WHERE kind IN ('unsupported', 'foreign_list') AND event IS NOT NULL AND EXISTS (
      SELECT 1 FROM binding_rows WHERE resource = ?1 AND kind = 'read_write'
      UNION ALL SELECT 1 FROM barriers WHERE resource = ?1 AND
        (kind = 'read_write' OR instr(state_before || state_after, 'UNORDERED_ACCESS'))))";

}  // namespace

bool BufferBytes::holds(uint64_t offset, uint64_t size) const {
  if (offset > known.size() || size > known.size() - offset) return false;
  const auto first = known.begin() + static_cast<ptrdiff_t>(offset);
  return std::all_of(first, first + static_cast<ptrdiff_t>(size), std::identity());
}

BufferBytes all_known(Bytes bytes) {
  std::vector known(bytes.size(), true);
  return {std::move(bytes), std::move(known)};
}

struct BufferContents::State {
  const FrameFile& file;
  std::map<ObjectId, Place> places;
  std::map<int64_t, std::vector<Step>> histories;
  std::map<std::string, Bytes> blobs;
  uint64_t cached_bytes = 0;

  const Place& place_of(ObjectId buffer) {
    if (const auto known = places.find(buffer); known != places.end()) return known->second;
    require_id(file, "resources", "resource", std::to_underlying(buffer));
    Statement row = file.prepare(
        "SELECT coalesce(heap, id), start, width FROM resources"
        " LEFT JOIN placements ON resource = id WHERE id = ? AND dimension = 'buffer'");
    if (!row.with(buffer).step()) {
      bad_input("resource {} is a texture, not a buffer", std::to_underlying(buffer));
    }
    return places[buffer] = {row.integer(0), static_cast<uint64_t>(row.integer(1)),
                             static_cast<uint64_t>(row.integer(2))};
  }

  const std::vector<Step>& history_of(int64_t memory) {
    if (const auto known = histories.find(memory); known != histories.end()) return known->second;
    std::vector<Step> steps;
    Statement buffers = file.prepare(
        "SELECT id FROM resources WHERE dimension = 'buffer' AND"
        " (id = ?1 OR id IN (SELECT resource FROM placements WHERE heap = ?1))");
    Statement row = file.prepare(kSteps);
    for (buffers.with(memory); buffers.step();) {
      const auto buffer = static_cast<ObjectId>(buffers.integer(0));
      const Place& place = place_of(buffer);
      for (row.with(buffer, place.size); row.step();) {
        const uint64_t start = place.start + row.integer(2);
        steps.push_back({static_cast<uint64_t>(row.integer(0)), static_cast<Phase>(row.integer(1)),
                         start, start + row.integer(3), row.string(4),
                         static_cast<ObjectId>(row.integer(5)),
                         static_cast<uint64_t>(row.integer(6))});
      }
    }
    std::ranges::stable_sort(steps, {},
                             [](const Step& step) { return std::pair(step.event, step.phase); });
    return histories[memory] = std::move(steps);
  }

  Piece piece(uint64_t event, ObjectId buffer, uint64_t start, uint64_t size, uint64_t into) {
    const Place& place = place_of(buffer);
    const std::vector<Step>& history = history_of(place.memory);
    const auto later = std::ranges::partition_point(history, [&](const Step& step) {
      return std::pair(step.event, step.phase) < std::pair(event, Phase::During);
    });
    return {&history, static_cast<size_t>(later - history.begin()), place.start + start,
            place.start + start + size, into};
  }

  const Bytes& blob(const std::string& hash) {
    if (const auto known = blobs.find(hash); known != blobs.end()) return known->second;
    if (cached_bytes > kMostCachedBytes) {
      blobs.clear();
      cached_bytes = 0;
    }
    Bytes bytes = file.blob(hash);
    cached_bytes += bytes.size();
    return blobs[hash] = std::move(bytes);
  }
};

BufferContents::BufferContents(const FrameFile& file) : state_(std::make_unique<State>(file)) {}
BufferContents::~BufferContents() = default;

BufferBytes BufferContents::before(uint64_t event, ObjectId buffer, uint64_t start, uint64_t size) {
  const uint64_t whole = state_->place_of(buffer).size;
  size = start < whole ? std::min(size, whole - start) : 0;
  if (size > kLargestBlob) bad_input("{} bytes cannot be read at once; ask for fewer", size);
  BufferBytes result{Bytes(size), std::vector(size, false)};

  // A list, not recursion, since copies of copies can go back through a whole capture.
  std::vector<Piece> wanted{state_->piece(event, buffer, start, size, 0)};
  while (!wanted.empty()) {
    Piece piece = wanted.back();
    wanted.pop_back();
    while (piece.steps > 0 && piece.start < piece.end) {
      const Step& step = (*piece.history)[--piece.steps];
      const uint64_t first = std::max(piece.start, step.start);
      const uint64_t end = std::min(piece.end, step.end);
      if (first >= end) continue;
      const uint64_t into = piece.into + (first - piece.start);
      const uint64_t from = first - step.start;
      const uint64_t count = end - first;
      if (step.source != ObjectId::None) {
        wanted.push_back(
            state_->piece(step.event, step.source, step.source_start + from, count, into));
      } else if (!step.blob.empty()) {
        const Bytes& bytes = state_->blob(step.blob);
        if (bytes.size() != step.end - step.start) {
          file_is_damaged(state_->file.path().string(),
                          text("blob {} has the wrong size", step.blob));
        }
        std::copy_n(bytes.data() + from, count, result.bytes.data() + into);
        std::fill_n(result.known.begin() + static_cast<ptrdiff_t>(into), count, true);
      }
      if (end < piece.end)
        wanted.push_back({piece.history, piece.steps, end, piece.end, into + count});
      piece.end = first;
    }
  }
  return result;
}

}  // namespace fp
