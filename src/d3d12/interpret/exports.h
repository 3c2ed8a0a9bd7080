// What a state object exports, and so how the records of its shader tables are laid out.
#pragma once

#include <array>
#include <string>

#include "d3d12/api/call.h"
#include "d3d12/shader/root_signature.h"

namespace fp {

// Of a shader or a program. It means something only in the run that made it.
struct Identifier {
  std::array<uint64_t, 4> words{};

  static Identifier at(const void* bytes);

  auto operator<=>(const Identifier&) const = default;
};

// In place of an index into Exports::signatures.
constexpr uint32_t kNoSignature = UINT32_MAX;
constexpr uint32_t kUnknownSignature = UINT32_MAX - 1;

struct Export {
  // These numbers are stored.
  enum class Kind : uint8_t { Part = 0, Identified = 1, Node = 2, WorkGraph = 3, Program = 4 };

  std::u16string name;
  Kind kind{};
  uint32_t signature = kNoSignature;    // Its local root signature.
  std::vector<std::u16string> imports;  // The shaders of a hit group.
  Identifier identifier;
  std::vector<uint32_t> table;  // Of a work graph: the signature of each entry of its local table.

  bool is_program() const { return kind >= Kind::WorkGraph; }
  const WCHAR* wide_name() const { return reinterpret_cast<const WCHAR*>(name.c_str()); }
};

struct Exports {
  std::vector<Export> all;  // In the order of their identifiers.
  std::vector<RootSignature> signatures;

  // Null if no export has the identifier.
  const Export* find(const Identifier& identifier, bool program) const;
  // Null for none.
  const RootSignature* signature(uint32_t index) const;
};

std::u16string_view text_of(const WCHAR* wide);

// Null for a call that makes no state object.
const D3D12_STATE_OBJECT_DESC* state_object_desc(const api::Call& call);
// The state objects that it takes its exports from: its parent, and its collections.
std::vector<ObjectId> state_object_parts(const api::Call& call);

// Empty for a call that makes no root signature. Throws an Error for bad input.
std::optional<RootSignature> root_signature_made_by(const api::Call& call);

}  // namespace fp
