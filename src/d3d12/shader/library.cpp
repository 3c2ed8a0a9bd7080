#include "d3d12/shader/library.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "d3d12/shader/container.h"

namespace fp {
namespace {

enum class Section : uint32_t {
  Strings = 1,
  Indices = 2,
  Functions = 4,
  RawBytes = 5,
  Subobjects = 6
};

Library::Role role_of(uint32_t shader_kind) {
  constexpr uint32_t kRayGeneration = 7, kMiss = 11, kCallable = 12, kNode = 15;
  if (shader_kind == kRayGeneration || shader_kind == kMiss || shader_kind == kCallable)
    return Library::Role::Identified;
  return shader_kind == kNode ? Library::Role::Node : Library::Role::Other;
}

class LibraryParser {
 public:
  explicit LibraryParser(ByteView rdat) {
    ByteReader header(rdat);
    header.take(sizeof(uint32_t));  // Its version.
    for (auto count = header.get<uint32_t>(); count > 0; --count) {
      ByteReader section = reader_at(rdat, header.get<uint32_t>());
      const auto kind = section.get<Section>();
      sections_[kind] = section.take(section.get<uint32_t>());
    }
  }

  Library read() {
    for_rows(Section::Functions, &LibraryParser::add_function);
    for_rows(Section::Subobjects, &LibraryParser::add_subobject);
    return std::move(library_);
  }

 private:
  void for_rows(Section section, void (LibraryParser::*add)(ByteReader)) {
    ByteReader table(sections_[section]);
    if (table.done()) return;
    const auto count = table.get<uint32_t>();
    const auto stride = table.get<uint32_t>();
    for (uint32_t row = 0; row < count; ++row) (this->*add)(ByteReader(table.take(stride)));
  }

  std::string name(ByteReader& row) {
    constexpr size_t kLongestName = 4096;
    ByteView rest = reader_at(sections_[Section::Strings], row.get<uint32_t>()).rest();
    rest = rest.first(std::min(rest.size(), kLongestName));
    return {rest.begin(), std::ranges::find(rest, 0)};
  }

  void add_function(ByteReader row) {
    Library::Function& function = library_.functions.emplace_back();
    function.mangled = name(row);
    function.name = name(row);
    row.take(2 * sizeof(uint32_t));  // Its resources and the functions that it calls.
    function.role = role_of(row.get<uint32_t>());
  }

  // Their kinds are numbered as D3D12_STATE_SUBOBJECT_TYPE is.
  void add_subobject(ByteReader row) {
    const auto kind = row.get<uint32_t>();
    std::string own_name = name(row);
    const bool local = kind == D3D12_STATE_SUBOBJECT_TYPE_LOCAL_ROOT_SIGNATURE;
    if (local || kind == D3D12_STATE_SUBOBJECT_TYPE_GLOBAL_ROOT_SIGNATURE) {
      ByteReader bytes = reader_at(sections_[Section::RawBytes], row.get<uint32_t>());
      library_.signatures.push_back(
          {std::move(own_name), local, read_bare_root_signature(bytes.take(row.get<uint32_t>()))});
    } else if (kind == D3D12_STATE_SUBOBJECT_TYPE_HIT_GROUP) {
      row.take(sizeof(uint32_t));  // Triangles, or procedural.
      library_.hit_groups.push_back({std::move(own_name), {name(row), name(row), name(row)}});
    } else if (kind == D3D12_STATE_SUBOBJECT_TYPE_DXIL_SUBOBJECT_TO_EXPORTS_ASSOCIATION) {
      library_.associations.push_back({std::move(own_name), name(row), names(row)});
    }
  }

  std::vector<std::string> names(ByteReader& row) {
    std::vector<std::string> all;
    const auto index = row.get<uint32_t>();
    if (index == UINT32_MAX) return all;
    ByteReader list(sections_[Section::Indices]);
    list.take(uint64_t{index} * sizeof(uint32_t));
    for (auto count = list.get<uint32_t>(); count > 0; --count) all.push_back(name(list));
    return all;
  }

  std::map<Section, ByteView> sections_;
  Library library_;
};

}  // namespace

Library read_library(ByteView container) {
  try {
    const std::optional<ByteView> rdat = Container(container).part("RDAT");
    return rdat ? LibraryParser(*rdat).read() : Library{};
  } catch (const Error& error) {
    bad_input("cannot read a shader library: {}", error.what());
  }
}

}  // namespace fp
