#include "inspect/checkpoints.h"

#include <algorithm>

#include "base/error.h"
#include "format/texel_format.h"
#include "inspect/id_range.h"
#include "inspect/reading_formats.h"
#include "store/resource_names.h"

namespace fp {
namespace {

Statement select_checkpoints(const FrameFile& file, std::string_view condition) {
  return file.prepare(
      text("SELECT c.id, c.event, c.pass, c.kind, c.resource, {} AS name_then, r.format, c.format, "
           "c.subresource, c.mip, c.slice, c.plane, c.start, c.width, c.height, c.depth, "
           "c.samples, c.size, c.inferred, c.order_dependent, c.deferred, c.blob "
           "FROM checkpoints c LEFT JOIN resources r ON r.id = c.resource WHERE {} ORDER BY c.id",
           resource_name_sql("c.resource", "c.event"), condition));
}

Statement select_contents(const FrameFile& file, std::string_view condition) {
  return file.prepare(
      text("SELECT c.id, c.event, NULL, c.kind, c.resource, {} AS name_then, r.format, c.format, "
           "c.subresource, c.mip, c.slice, c.plane, c.start, c.width, c.height, c.depth, "
           "c.samples, c.size, 0, 0, 0, c.blob "
           "FROM contents c LEFT JOIN resources r ON r.id = c.resource WHERE {} ORDER BY c.id",
           resource_name_sql("c.resource", "c.event"), condition));
}

CheckpointInfo stored_row(const Statement& row, bool is_contents) {
  const auto number = [&](int column) { return static_cast<uint64_t>(row.integer(column)); };
  return {.id = CheckpointId{number(0)},
          .event = EventId{number(1)},
          .pass = row.optional<uint64_t>(2),
          .kind = row.string(3),
          .resource = ObjectId{number(4)},
          .resource_name = row.string(5),
          .resource_format = row.string(6),
          .format = row.string(7),
          .subresource = number(8),
          .mip = number(9),
          .slice = number(10),
          .plane = number(11),
          .start = number(12),
          .width = number(13),
          .height = number(14),
          .depth = number(15),
          .samples = number(16),
          .size = number(17),
          .inferred = number(18) != 0,
          .order_dependent = number(19) != 0,
          .deferred = number(20) != 0,
          .blob = row.string(21),
          .is_contents = is_contents};
}

std::vector<CheckpointInfo> read_copies(const FrameFile& file, Statement& rows, bool is_contents) {
  ViewFormats formats(file);
  std::vector<CheckpointInfo> copies;
  while (rows.step()) formats.resolve(copies.emplace_back(stored_row(rows, is_contents)));
  return copies;
}

void require_kind(const FrameFile& file, const std::string& kind) {
  Statement known = file.prepare(
      "SELECT 1 WHERE lower(?) IN ('target', 'output', 'transfer', 'input', 'present')");
  if (!known.with(kind).step()) {
    bad_input("'{}' is not a kind of checkpoint; use target, output, transfer, input or present",
              kind);
  }
}

}  // namespace

std::vector<CheckpointInfo> list_checkpoints(const FrameFile& file, const CheckpointQuery& query) {
  if (query.event) require_id(file, "events", "event", *query.event);
  if (query.pass) require_id(file, "passes", "pass", *query.pass);
  if (query.kind) require_kind(file, *query.kind);
  Statement row = select_checkpoints(file,
                                     "(?1 IS NULL OR c.event = ?1) AND (?2 IS NULL OR c.pass = ?2) "
                                     "AND (?3 IS NULL OR c.kind = lower(?3)) "
                                     "AND (?4 IS NULL OR instr(lower(name_then), lower(?4)))");
  return read_copies(file, row.with(query.event, query.pass, query.kind, query.resource), false);
}

CheckpointInfo find_checkpoint(const FrameFile& file, CheckpointId id) {
  require_id(file, "checkpoints", "checkpoint", std::to_underlying(id));
  Statement row = select_checkpoints(file, "c.id = ?");
  return read_copies(file, row.with(id), false).at(0);
}

CheckpointInfo find_contents(const FrameFile& file, uint64_t id) {
  require_id(file, "contents", "contents", id);
  Statement row = select_contents(file, "c.id = ?");
  return read_copies(file, row.with(id), true).at(0);
}

std::vector<CheckpointInfo> copies_of_resource(const FrameFile& file, ObjectId resource) {
  Statement contents = select_contents(file, "c.resource = ? AND c.kind != 'geometry'");
  std::vector<CheckpointInfo> copies = read_copies(file, contents.with(resource), true);
  Statement checkpoints = select_checkpoints(file, "c.resource = ?");
  std::ranges::move(read_copies(file, checkpoints.with(resource), false),
                    std::back_inserter(copies));
  std::ranges::stable_sort(copies, {}, &CheckpointInfo::event);
  return copies;
}

std::string copy_name(const CheckpointInfo& checkpoint) {
  return text("{} {}", checkpoint.is_contents ? "contents" : "checkpoint",
              std::to_underlying(checkpoint.id));
}

Bytes checkpoint_bytes(const FrameFile& file, const CheckpointInfo& checkpoint,
                       std::optional<uint64_t> sample) {
  const std::string name = copy_name(checkpoint);
  Bytes bytes = file.blob(checkpoint.blob);
  if (bytes.size() != checkpoint.size || checkpoint.samples == 0 ||
      bytes.size() % checkpoint.samples != 0) {
    file_is_damaged(file.path().string(), text("{} has the wrong number of bytes", name));
  }
  if (!sample) return bytes;
  if (*sample >= checkpoint.samples) {
    bad_input("{} has no sample {}: its samples run from 0 to {}", name, *sample,
              checkpoint.samples - 1);
  }
  if (checkpoint.samples == 1) return bytes;
  const size_t size = bytes.size() / checkpoint.samples;
  const ByteView one = ByteView(bytes).subspan(*sample * size, size);
  return {one.begin(), one.end()};
}

std::vector<std::string> subresource_words(const CheckpointInfo& checkpoint) {
  std::vector<std::string> words;
  if (checkpoint.mip != 0) words.push_back(text("mip {}", checkpoint.mip));
  if (checkpoint.slice != 0) words.push_back(text("slice {}", checkpoint.slice));
  if (checkpoint.plane != 0) {
    const DXGI_FORMAT format =
        format_named(checkpoint.resource_format).value_or(DXGI_FORMAT_UNKNOWN);
    words.push_back(has_stencil(format) ? "stencil" : text("plane {}", checkpoint.plane));
  }
  if (checkpoint.start != 0) {
    words.push_back(
        text("from {} {}", checkpoint.is_buffer() ? "byte" : "slice", checkpoint.start));
  }
  return words;
}

}  // namespace fp
