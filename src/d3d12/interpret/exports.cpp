#include "d3d12/interpret/exports.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "d3d12/api/calls.h"
#include "d3d12/shader/library.h"

namespace fp {

Identifier Identifier::at(const void* bytes) {
  Identifier identifier;
  std::memcpy(identifier.words.data(), bytes, sizeof identifier.words);
  return identifier;
}

const Export* Exports::find(const Identifier& identifier, bool program) const {
  for (const Export& each : std::ranges::equal_range(all, identifier, {}, &Export::identifier)) {
    if (program ? each.is_program() : identifier != Identifier{} && !each.is_program())
      return &each;
  }
  return nullptr;
}

const RootSignature* Exports::signature(uint32_t index) const {
  return index < signatures.size() ? &signatures[index] : nullptr;
}

std::u16string_view text_of(const WCHAR* wide) {
  return wide ? reinterpret_cast<const char16_t*>(wide) : u"";
}

const D3D12_STATE_OBJECT_DESC* state_object_desc(const api::Call& call) {
  if (const auto* whole = call.as<api::device::CreateStateObject>()) return whole->pDesc;
  const auto* addition = call.as<api::device::AddToStateObject>();
  return addition ? addition->pAddition : nullptr;
}

std::vector<ObjectId> state_object_parts(const api::Call& call) {
  std::vector<ObjectId> parts;
  const D3D12_STATE_OBJECT_DESC* desc = state_object_desc(call);
  if (!desc) return parts;
  if (const auto* addition = call.as<api::device::AddToStateObject>())
    parts.push_back(api::id_of(addition->pStateObjectToGrowFrom));
  for (const auto& each : std::span(desc->pSubobjects, desc->NumSubobjects)) {
    if (each.Type != D3D12_STATE_SUBOBJECT_TYPE_EXISTING_COLLECTION) continue;
    parts.push_back(api::id_of(
        static_cast<const D3D12_EXISTING_COLLECTION_DESC*>(each.pDesc)->pExistingCollection));
  }
  return parts;
}

std::optional<RootSignature> root_signature_made_by(const api::Call& call) {
  if (const auto* plain = call.as<api::device::CreateRootSignature>())
    return read_root_signature(view_bytes(plain->pBlobWithRootSignature, plain->blobLengthInBytes));
  const auto* named = call.as<api::device::CreateRootSignatureFromSubobjectInLibrary>();
  if (!named) return std::nullopt;
  const std::string name = to_utf8(text_of(named->subobjectName));
  Library library = read_library(view_bytes(named->pLibraryBlob, named->blobLengthInBytes));
  for (Library::Signature& each : library.signatures) {
    if (each.name == name || name.empty()) return std::move(each.signature);
  }
  bad_input("its library has no root signature named {}", name);
}

}  // namespace fp
