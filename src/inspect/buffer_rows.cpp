#include "inspect/buffer_rows.h"

#include <algorithm>

#include "base/error.h"
#include "inspect/bound_layout.h"
#include "inspect/checkpoints.h"
#include "inspect/given_ids.h"
#include "inspect/layout_text.h"
#include "inspect/missing_write.h"
#include "store/resource_names.h"

namespace fp {
namespace {

constexpr uint64_t kMostValues = 8000000;

// The bytes of a buffer that can be read.
struct RowSource {
  ObjectId resource = ObjectId::None;
  std::string name;
  Moment moment;
  uint64_t start = 0;
  uint64_t end = 0;
  std::optional<CheckpointInfo> copy;
};

RowSource source_of(const CheckpointInfo& copy) {
  if (!copy.is_buffer()) {
    bad_input(
        "{} is an image, not a buffer; read it with `frameproof pixel` or `frameproof export`",
        copy_name(copy));
  }
  const uint64_t start = copy.is_tile() ? 0 : copy.start;
  return {.resource = copy.resource,
          .name = copy.resource_name,
          .moment = {.event = std::to_underlying(copy.event)},
          .start = start,
          .end = start + copy.size,
          .copy = copy};
}

RowSource find_source(const FrameFile& file, const BufferQuery& query) {
  if (query.checkpoint.has_value() + query.contents.has_value() + query.resource.has_value() != 1 ||
      query.resource.has_value() != (query.event || query.after)) {
    bad_input(
        "give one of --checkpoint ID, --contents ID, and --resource ID with --event N or --after "
        "N");
  }
  if (query.checkpoint) return source_of(find_checkpoint(file, CheckpointId{*query.checkpoint}));
  if (query.contents) return source_of(find_contents(file, *query.contents));
  const uint64_t id = std::to_underlying(*query.resource);
  require_id(file, "resources", "resource", id);
  const Moment moment =
      given_moment(file, query.event, query.after, query.command).value_or(Moment{});
  Statement row = file.prepare(text("SELECT {}, dimension, width FROM resources WHERE id = ?1",
                                    resource_name_sql("?1", "?2")));
  row.with(id, moment.event).step();
  if (row.string(1) != "buffer") {
    bad_input("resource {} is a texture, not a buffer; read it with `frameproof pixel`", id);
  }
  return {
      .resource = *query.resource, .name = row.string(0), .moment = moment, .end = row.number(2)};
}

struct RowLayout {
  std::string_view origin;
  BoundLayout bound;
};

ValueLayout four_words() {
  ValueLayout layout{.size = 16};
  for (uint64_t offset = 0; offset < layout.size; offset += sizeof(uint32_t)) {
    layout.fields.push_back({.name = text("+{}", offset),
                             .type = "uint",
                             .offset = offset,
                             .scalar = ScalarType::Uint});
  }
  return layout;
}

RowLayout choose_layout(const FrameFile& file, const BufferQuery& query, const RowSource& source) {
  if (query.layout)
    return {"given", {.layout = parse_layout(*query.layout), .start = source.start}};
  const LayoutQuestion question{.buffer = source.resource,
                                .event = source.moment.event,
                                .start = source.start,
                                .end = source.end,
                                .offset = query.offset};
  if (const std::optional<BoundLayout> bound = bound_layout(file, question))
    return {"reflection", *bound};
  if (const std::optional<BoundLayout> bound = geometry_layout(file, question))
    return {"input_layout", *bound};
  return {"words", {.layout = four_words(), .start = source.start}};
}

BufferBytes read_bytes(const FrameFile& file, const RowSource& source, uint64_t start,
                       uint64_t size, Redo* redo) {
  if (!source.copy)
    return BufferContents(file, redo).at(source.moment, source.resource, start, size);
  const Bytes all = checkpoint_bytes(file, *source.copy, std::nullopt);
  const ByteView part =
      ByteView(all).subspan(start - source.start, std::min(size, source.end - start));
  return all_known({part.begin(), part.end()});
}

}  // namespace

std::string buffer_rows_json(const FrameFile& file, const BufferQuery& query, Redo* redo) {
  if (query.count == 0 || query.count > kMostBufferRows) {
    bad_input("--count is {}; give from 1 to {} rows", query.count, kMostBufferRows);
  }
  const RowSource source = find_source(file, query);
  if (source.end <= source.start) file_is_damaged(file.path().string(), "a buffer has no bytes");
  const auto [origin, bound] = choose_layout(file, query, source);
  const uint64_t offset = query.offset.value_or(bound.start);
  if (offset < source.start || offset >= source.end) {
    bad_input("there is no byte {}: the bytes run from {} to {}", offset, source.start,
              source.end - 1);
  }
  const uint64_t stride = bound.layout.size;
  const uint64_t end = std::min(source.end, bound.end);
  const uint64_t total = align_up(end - offset, stride) / stride;
  if (query.first >= total) {
    bad_input("there is no row {}: the rows run from 0 to {}", query.first, total - 1);
  }
  const uint64_t count = std::min(query.count, total - query.first);
  if (const uint64_t most = kMostValues / scalars_in(bound.layout); count > most) {
    bad_input("that is more than {} numbers; give a --count of at most {}", kMostValues, most);
  }

  Json page = {{"resource", source.resource},
               {"resource_name", source.name},
               {"layout", origin},
               {"shader", bound.shader.empty() ? Json() : Json(bound.shader)},
               {"offset", offset},
               {"stride", stride},
               {"total_rows", total},
               {"first", query.first}};
  for (const ValueField& field : bound.layout.fields) {
    page["columns"].push_back(
        {{"name", field.name}, {"type", field.type}, {"offset", field.offset}});
  }
  const uint64_t start = offset + query.first * stride;
  const BufferBytes bytes =
      read_bytes(file, source, start, std::min(count * stride, end - start), redo);
  page["source"] = source_name(bytes.holds(0, bytes.known.size()), bytes.provenance);
  page["replay"] = provenance_json(bytes.provenance);
  page["missing"] = Json::array();
  for (const ResourceChange& write : bytes.missing) {
    page["missing"].push_back(missing_json(missing_write(file, write)));
  }
  Json& rows = page["rows"];
  for (uint64_t i = 0; i < count; ++i) {
    Json values = Json::array();
    for (const ValueField& field : bound.layout.fields) {
      values.push_back(field_value(field, bytes, i * stride));
    }
    rows.push_back({{"row", query.first + i}, {"offset", start + i * stride}, {"values", values}});
  }
  return page.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace fp
