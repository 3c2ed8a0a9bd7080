#include "store/stored_step.h"

#include "base/text.h"

namespace fp {
namespace {

constexpr size_t kLargestRecordInRow = size_t{16} * 1024;

// It still guards what replay runs once an edit has ended the checks of pages.
int64_t record_checksum(ByteView bytes) { return static_cast<int64_t>(hash_bytes(bytes).low); }

}  // namespace

StepWriter::StepWriter(FrameWriter& file)
    : insert_(file.prepare("INSERT INTO records VALUES (NULL, ?, ?, ?, ?)")) {}

bool StepWriter::is_blob(ByteView bytes) { return bytes.size() > kLargestRecordInRow; }

void StepWriter::add(int64_t kind, ByteView bytes) {
  if (!is_blob(bytes)) return insert_.run(kind, bytes, std::nullopt, record_checksum(bytes));
  insert_.run(kind, std::nullopt, to_hex(hash_bytes(bytes)), std::nullopt);
}

StoredSteps::StoredSteps(const FrameFile& file, std::optional<int64_t> kind)
    : file_(file),
      kind_(kind),
      row_(file.prepare(text("SELECT id, kind, data, blob, {} FROM records"
                             " WHERE id > ?1 AND kind = ifnull(?2, kind) ORDER BY id LIMIT 1",
                             file.format() == 1 ? "NULL" : "checksum"))) {}

std::optional<StoredStep> StoredSteps::next() {
  if (!row_.with(last_, kind_).step()) return std::nullopt;
  last_ = row_.integer(0);
  const int64_t kind = row_.integer(1);
  if (const std::string blob = row_.string(3); !blob.empty()) return {{kind, file_.blob(blob)}};
  const ByteView bytes = row_.bytes(2);
  if (!row_.is_null(4) && row_.integer(4) != record_checksum(bytes))
    file_is_damaged(file_.path().string(), text("record {} does not match its checksum", last_));
  return {{kind, {bytes.begin(), bytes.end()}}};
}

}  // namespace fp
