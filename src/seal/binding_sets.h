// Fills the tables behind the views `bindings` and `possible_uses`. Most rows repeat from draw to
// draw, so each is stored once, and so is each set of them.
#pragma once

#include <directx/dxgiformat.h>

#include "base/numbering.h"
#include "format/packing.h"
#include "store/frame_writer.h"

namespace fp {

// Bytes of a buffer, or the mips, slices and planes of a texture. A volume's slices are those of
// its depth. An acceleration structure has no size.
struct ResourcePart {
  std::optional<ObjectId> resource;
  std::optional<uint64_t> start, size;
  std::optional<uint32_t> first_mip, mips, first_slice, slices, first_plane, planes;

  auto operator<=>(const ResourcePart&) const = default;
  FP_FIELDS(resource, start, size, first_mip, mips, first_slice, slices, first_plane, planes)
};

struct UseRow {
  std::string_view kind;
  bool writes = false;
  ResourcePart part;

  auto operator<=>(const UseRow&) const = default;
};

// docs/tables.md says what each means.
enum class BindingStatus : uint8_t { Bound, Null, Unbound, Invalid, NotCaptured, Indirect, Array };

std::string_view status_name(BindingStatus status);

struct BindingRow {
  ResourcePart part;
  std::string_view kind;
  std::optional<std::string_view> stage;
  std::optional<uint32_t> slot, space;
  std::optional<uint32_t> slots = 1;
  std::optional<std::string> name;
  bool writes = false;
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
  std::optional<uint32_t> stride;
  std::optional<std::string> detail;
  BindingStatus status = BindingStatus::Bound;
  std::string view;  // Encoded, since most rows repeat and never need view_json.

  std::optional<uint32_t> parameter;
  // Of an array that is too long to list: where it starts.
  std::optional<ObjectId> heap;
  std::optional<uint64_t> descriptor;
  FP_FIELDS(part, kind, stage, slot, space, slots, name, writes, format, stride, detail, status,
            view, parameter, heap, descriptor)
};

using ViewJson = std::optional<std::string> (*)(const BindingRow&);

// Makes the JSON of each encoded view once.
class ViewTexts {
 public:
  explicit ViewTexts(ViewJson view_json) : view_json_(view_json) {}

  const std::optional<std::string>& of(const BindingRow& row);

 private:
  ViewJson view_json_;
  std::unordered_map<std::string, std::optional<std::string>> known_;
};

class BindingSets {
 public:
  BindingSets(FrameWriter& file, ViewJson view_json) : file_(file), views_(view_json) {}

  // Empty for no rows.
  std::optional<int64_t> set_of(std::span<const BindingRow> rows);
  // A set is `possible` if it is what a large array holds.
  void add(int64_t event, bool possible, std::optional<int64_t> set);

 private:
  FrameWriter& file_;
  ViewTexts views_;
  ByteWriter scratch_;
  Numbering bindings_, sets_;
};

}  // namespace fp
