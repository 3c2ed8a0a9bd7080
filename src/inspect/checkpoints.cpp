#include "inspect/checkpoints.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "format/setting_values.h"
#include "format/texel_format.h"
#include "inspect/given_ids.h"
#include "inspect/reading_formats.h"
#include "store/resource_names.h"

namespace fp {
namespace {

Statement select_copies(const FrameFile& file, bool is_contents, std::string_view condition) {
  return file.prepare(
      text("SELECT c.id, c.event, {}, c.kind, c.resource, {} AS name_then, r.format, c.format, "
           "c.subresource, c.mip, c.slice, c.plane, c.start, c.width, c.height, c.depth, "
           "c.samples, c.size, "
           "{}, c.blob, (SELECT call FROM events WHERE id = c.event) "
           "FROM {} c LEFT JOIN resources r ON r.id = c.resource WHERE {} ORDER BY c.id",
           is_contents ? "NULL" : "c.pass", resource_name_sql("c.resource", "c.event"),
           is_contents ? "0, 0, 0" : "c.inferred, c.order_dependent, c.deferred",
           is_contents ? "contents" : "checkpoints", condition));
}

CheckpointInfo stored_row(const Statement& row, bool is_contents) {
  return {.id = CheckpointId{row.number(0)},
          .event = EventId{row.number(1)},
          .pass = row.optional<uint64_t>(2),
          .kind = row.string(3),
          .resource = ObjectId{row.number(4)},
          .resource_name = row.string(5),
          .resource_format = row.string(6),
          .format = row.string(7),
          .subresource = row.number(8),
          .mip = row.number(9),
          .slice = row.number(10),
          .plane = row.number(11),
          .start = row.number(12),
          .width = row.number(13),
          .height = row.number(14),
          .depth = row.number(15),
          .samples = row.number(16),
          .size = row.number(17),
          .inferred = row.number(18) != 0,
          .order_dependent = row.number(19) != 0,
          .deferred = row.number(20) != 0,
          .blob = row.string(21),
          .call = row.string(22),
          .is_contents = is_contents};
}

std::vector<CheckpointInfo> read_copies(const FrameFile& file, bool is_contents,
                                        std::string_view condition, const auto&... values) {
  ViewFormats formats(file);
  std::vector<CheckpointInfo> copies;
  Statement rows = select_copies(file, is_contents, condition);
  for (rows.with(values...); rows.step();)
    formats.resolve(copies.emplace_back(stored_row(rows, is_contents)));
  return copies;
}

}  // namespace

std::vector<CheckpointInfo> list_checkpoints(const FrameFile& file, const CheckpointQuery& query) {
  if (query.event) require_id(file, "events", "event", *query.event);
  if (query.pass) require_id(file, "passes", "pass", *query.pass);
  constexpr std::array kKinds{"target", "output", "transfer", "input", "present"};
  if (query.kind && !std::ranges::contains(kKinds, lower_case(*query.kind)))
    bad_input("'{}' is not a kind of checkpoint; use target, output, transfer, input or present",
              *query.kind);
  return read_copies(file, /*is_contents=*/false,
                     "(?1 IS NULL OR c.event = ?1) AND (?2 IS NULL OR c.pass = ?2) "
                     "AND (?3 IS NULL OR c.kind = lower(?3)) "
                     "AND (?4 IS NULL OR instr(lower(name_then), lower(?4)))",
                     query.event, query.pass, query.kind, query.resource);
}

CheckpointInfo find_checkpoint(const FrameFile& file, CheckpointId id) {
  require_id(file, "checkpoints", "checkpoint", std::to_underlying(id));
  return read_copies(file, /*is_contents=*/false, "c.id = ?", id).at(0);
}

CheckpointInfo find_contents(const FrameFile& file, uint64_t id) {
  require_id(file, "contents", "contents", id);
  return read_copies(file, /*is_contents=*/true, "c.id = ?", id).at(0);
}

std::vector<CheckpointInfo> copies_of_resource(const FrameFile& file, ObjectId resource) {
  auto copies =
      read_copies(file, /*is_contents=*/true, "c.resource = ? AND c.kind != 'geometry'", resource);
  std::ranges::move(read_copies(file, /*is_contents=*/false, "c.resource = ?", resource),
                    std::back_inserter(copies));
  std::ranges::stable_sort(copies, {}, &CheckpointInfo::event);
  return copies;
}

std::string copy_name(const CheckpointInfo& checkpoint) {
  if (checkpoint.id == CheckpointId::None) return checkpoint.kind;
  return text("{} {}", checkpoint.is_contents ? "contents" : "checkpoint", checkpoint.id);
}

Bytes checkpoint_bytes(const FrameFile& file, const CheckpointInfo& checkpoint,
                       std::optional<uint64_t> sample) {
  const std::string name = copy_name(checkpoint);
  Bytes bytes = checkpoint.bytes ? *checkpoint.bytes : file.blob(checkpoint.blob);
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
    const DXGI_FORMAT format = format_or_unknown(checkpoint.resource_format);
    words.push_back(has_stencil(format) ? "stencil" : text("plane {}", checkpoint.plane));
  }
  if (checkpoint.start != 0) {
    words.push_back(
        text("from {} {}", checkpoint.is_buffer() ? "byte" : "slice", checkpoint.start));
  }
  return words;
}

}  // namespace fp
