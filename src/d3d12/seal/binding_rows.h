// Describes what a view or an address reaches, as a row of `bindings` or `uses`.
#pragma once

#include <span>
#include <tuple>

#include "base/hash.h"
#include "d3d12/timeline/access.h"
#include "format/byte_stream.h"

namespace fp {

// Bytes of a buffer, or the mips, slices and planes of a texture. A volume's slices are those of
// its depth. An acceleration structure has no size.
struct ResourcePart {
  std::optional<ObjectId> resource;
  std::optional<uint64_t> start, size;
  std::optional<uint32_t> first_mip, mips, first_slice, slices, first_plane, planes;

  auto operator<=>(const ResourcePart&) const = default;
  auto fields() const {
    return std::tie(resource, start, size, first_mip, mips, first_slice, slices, first_plane,
                    planes);
  }
};

// The smallest that holds all these accesses, which are to one resource.
ResourcePart part_of(std::span<const Access> accesses);
ResourcePart part_at(Objects& objects, uint64_t address, uint64_t size);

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

  auto fields() const {
    return std::tie(part, kind, stage, slot, space, slots, name, writes, format, stride, detail,
                    status, view);
  }
};

// Stands for the row, in a fraction of its memory.
Hash hash_of(const BindingRow& row, ByteWriter& scratch);

constexpr std::string_view kStructureKind = "acceleration_structure";

// Fills in the part and the status, and the kind if it is an acceleration structure.
void describe_address(Objects& objects, uint64_t address, uint64_t size, BindingRow& row);

// Fills in the part, status, format, stride, detail and view.
void describe_view(Objects& objects, const Descriptor& view, BindingRow& row);

// Every field of the view's description, in one flat object. Empty if the row has none.
std::optional<std::string> view_json(const BindingRow& row);

}  // namespace fp
