// What a SPIR-V module says about one entry point, and the resources that it can reach.
//
// Each function throws an Error for bad input. docs/cpu.md states the limits.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "ir/push_space.h"
#include "ir/stage.h"

namespace fp::vk {

// The module with only that entry point, or the same bytes if it has no other. All else here takes
// such a module. The stages of rays are Stage::Library.
Bytes single_entry(ByteView module, std::string_view name, Stage stage);

using Specialisation = std::map<uint32_t, Bytes>;  // By constant id.

enum class DeclaredKind : uint8_t {
  Sampler,
  CombinedImage,
  SampledImage,
  StorageImage,
  UniformTexels,
  StorageTexels,
  UniformBuffer,
  StorageBuffer,
  InputAttachment,
  AccelerationStructure
};

constexpr bool is_storage(DeclaredKind kind) {
  return kind == DeclaredKind::StorageImage || kind == DeclaredKind::StorageTexels ||
         kind == DeclaredKind::StorageBuffer;
}

// All variables of one set and binding.
struct DeclaredBinding {
  std::string name;
  // If they differ, as for a mutable descriptor: that of one which is written, or else the first.
  // An image and a sampler make a CombinedImage.
  DeclaredKind kind{};
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t count = 1;  // Or kUnbounded.
  uint32_t size = 0;   // Of a uniform block.
  bool read = false;
  bool written = false;  // False only where the instructions show it.
  bool atomic = false;
  std::vector<uint32_t> elements;  // The only ones of an array that are used. Empty for any.
  uint32_t kinds = 0;              // A bit for the kind of each variable.
};

struct EntryInfo {
  Stage stage{};
  std::string name;
  // Those that its functions name, in the order of sets and bindings.
  std::vector<DeclaredBinding> bindings;
  uint32_t push_bytes = 0;  // Where its block of push constants ends.
  std::string push_name;
  bool reads_addresses = false;  // Of PhysicalStorageBuffer.
  bool writes_addresses = false;
  bool order_dependent = false;   // The order of its threads can reach something that it writes.
  uint32_t input_locations = 0;   // A bit for each that a vertex shader names.
  uint32_t output_locations = 0;  // A bit for each that a fragment shader names.
};

// It needs no lowering, so it is right even for instructions that the IR lacks.
EntryInfo read_entry(ByteView module, const Specialisation& specialisation);

// That of each input and output which is not built in. Its index is the location.
constexpr std::string_view kLocationSemantic = "LOCATION";

// As docs/tables.md describes it. A space is a set, and a slot is a binding. Storage is
// `read_write` even if it is never written, and a combined image is also listed as a `sampler`.
std::string reflection_json(ByteView module, const Specialisation& specialisation = {});

// In the syntax of spirv-as. The module may have any number of entry points.
std::string disassembly_of(ByteView module);

}  // namespace fp::vk
