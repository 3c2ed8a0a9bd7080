#include "d3d12/shader/reflection_dxbc.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "d3d12/shader/container.h"

namespace fp {
namespace {

using Shape = ReflectedMember::Shape;

// The types of minimum precision take 32 bits in a buffer. Empty for what is no number.
std::string_view scalar_name(uint32_t type) {
  switch (type) {
    case D3D_SVT_BOOL: return "bool";
    case D3D_SVT_DOUBLE: return "double";
    case D3D_SVT_INT:
    case D3D_SVT_MIN12INT:
    case D3D_SVT_MIN16INT: return "int";
    case D3D_SVT_UINT:
    case D3D_SVT_MIN16UINT: return "uint";
    case D3D_SVT_FLOAT:
    case D3D_SVT_MIN8FLOAT:
    case D3D_SVT_MIN10FLOAT:
    case D3D_SVT_MIN16FLOAT: return "float";
    default: return {};
  }
}

D3D12_DESCRIPTOR_RANGE_TYPE input_range(uint32_t input) {
  switch (input) {
    case D3D_SIT_CBUFFER: return D3D12_DESCRIPTOR_RANGE_TYPE_CBV;
    case D3D_SIT_SAMPLER: return D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER;
    case D3D_SIT_TBUFFER:
    case D3D_SIT_TEXTURE:
    case D3D_SIT_STRUCTURED:
    case D3D_SIT_BYTEADDRESS: return D3D12_DESCRIPTOR_RANGE_TYPE_SRV;
    default: return D3D12_DESCRIPTOR_RANGE_TYPE_UAV;
  }
}

std::string_view input_name(uint32_t input, uint32_t dimension) {
  // In the order of D3D_SRV_DIMENSION.
  static constexpr std::array kDimensions = {"unknown",        "buffer",           "texture1d",
                                             "texture1darray", "texture2d",        "texture2darray",
                                             "texture2dms",    "texture2dmsarray", "texture3d",
                                             "texturecube",    "texturecubearray"};
  switch (input) {
    case D3D_SIT_CBUFFER: return "cbuffer";
    case D3D_SIT_TBUFFER: return "tbuffer";
    case D3D_SIT_SAMPLER: return "sampler";
    case D3D_SIT_BYTEADDRESS:
    case D3D_SIT_UAV_RWBYTEADDRESS: return "bytes";
    case D3D_SIT_TEXTURE:
    case D3D_SIT_UAV_RWTYPED: return kDimensions[dimension < kDimensions.size() ? dimension : 0];
    default: return "structured";
  }
}

class Definitions {
 public:
  explicit Definitions(ByteView part) : part_(part) {}

  std::vector<ReflectedBinding> read() {
    ByteReader header(part_);
    const auto buffer_count = header.get<uint32_t>();
    const auto buffers_at = header.get<uint32_t>();
    const auto binding_count = header.get<uint32_t>();
    const auto bindings_at = header.get<uint32_t>();
    version_ = header.get<uint16_t>();
    for (uint32_t i = 0; i < buffer_count; ++i) {
      ByteReader in = entry(buffers_at, i, 6);
      buffers_.push_back({name_at(part_, in.get<uint32_t>()), in.get<uint32_t>(),
                          in.get<uint32_t>(), in.get<uint32_t>()});
    }
    std::vector<ReflectedBinding> bindings;
    for (uint32_t i = 0; i < binding_count; ++i) {
      bindings.push_back(binding(entry(bindings_at, i, version_ >= kModel51 ? 10 : 8)));
    }
    return bindings;
  }

 private:
  static constexpr uint16_t kModel5 = 0x500;
  static constexpr uint16_t kModel51 = 0x501;

  struct Buffer {
    std::string name;
    uint32_t variables;
    uint32_t variables_at;
    uint32_t size;
  };

  ByteReader entry(uint32_t table, uint32_t index, size_t words) {
    if (++entries_ > kMostMembers) bad_input("it has more than {} members", kMostMembers);
    ByteReader in = reader_at(part_, table);
    in.take(uint64_t{index} * words * kWord);
    return ByteReader(in.take(words * kWord));
  }

  ReflectedBinding binding(ByteReader in) {
    NamedBinding named{name_at(part_, in.get<uint32_t>())};
    const auto input = in.get<uint32_t>();
    in.take(kWord);
    const std::string_view type = input_name(input, in.get<uint32_t>());
    in.take(kWord);
    named.type = input_range(input);
    named.first = in.get<uint32_t>();
    named.count = in.get<uint32_t>();
    if (named.count == 0) named.count = kUnbounded;
    in.take(kWord);
    if (!in.done()) named.space = in.get<uint32_t>();

    const auto buffer = std::ranges::find_if(buffers_, [&](const Buffer& each) {
      return each.name == named.name || each.name == named.name + "[0]";
    });
    if (buffer == buffers_.end() ||
        (type != "structured" && type != "cbuffer" && type != "tbuffer")) {
      return {named, type};
    }
    named.size = buffer->size;
    return {named, type, variables(*buffer)};
  }

  std::vector<ReflectedMember> variables(const Buffer& buffer) {
    std::vector<ReflectedMember> all;
    for (uint32_t i = 0; i < buffer.variables; ++i) {
      ByteReader in = entry(buffer.variables_at, i, version_ >= kModel5 ? 10 : 6);
      ReflectedMember variable{name_at(part_, in.get<uint32_t>()), in.get<uint32_t>()};
      in.take(2 * kWord);
      if (read_type(variable, in.get<uint32_t>(), 0)) all.push_back(std::move(variable));
    }
    return all;
  }

  // False for what is neither a struct nor numbers.
  // NOLINTNEXTLINE(misc-no-recursion): bounded by kDeepestStruct.
  bool read_type(ReflectedMember& member, uint32_t type_at, uint32_t depth) {
    if (depth > kDeepestStruct) bad_input("its structs nest deeper than {}", kDeepestStruct);
    ByteReader in = reader_at(part_, type_at);
    const auto kind = in.get<uint16_t>();
    member.type = scalar_name(in.get<uint16_t>());
    member.rows = in.get<uint16_t>();
    member.columns = in.get<uint16_t>();
    member.elements = in.get<uint16_t>();
    const auto members = in.get<uint16_t>();
    const auto members_at = in.get<uint32_t>();
    if (kind != D3D_SVC_STRUCT) {
      member.shape = kind == D3D_SVC_SCALAR           ? Shape::Scalar
                     : kind == D3D_SVC_VECTOR         ? Shape::Vector
                     : kind == D3D_SVC_MATRIX_COLUMNS ? Shape::MatrixByColumns
                                                      : Shape::MatrixByRows;
      return !member.type.empty() && member.rows != 0 && member.columns != 0;
    }
    if (version_ >= kModel5) in.take(4 * kWord);
    member.type = version_ >= kModel5 ? name_at(part_, in.get<uint32_t>()) : "struct";
    for (uint32_t i = 0; i < members; ++i) {
      ByteReader record = entry(members_at, i, 3);
      ReflectedMember field{name_at(part_, record.get<uint32_t>())};
      const auto field_type = record.get<uint32_t>();
      field.offset = record.get<uint32_t>();
      if (read_type(field, field_type, depth + 1)) member.members.push_back(std::move(field));
    }
    return true;
  }

  ByteView part_;
  std::vector<Buffer> buffers_;
  uint16_t version_ = 0;
  uint32_t entries_ = 0;
};

}  // namespace

std::vector<ReflectedBinding> reflect_dxbc(ByteView rdef) { return Definitions(rdef).read(); }

}  // namespace fp
