#include "d3d12/shader/reflection.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "d3d12/api/json_writer.h"
#include "d3d12/shader/container.h"

namespace fp {
namespace {

constexpr uint32_t kDeepestStruct = 32;
constexpr uint32_t kMostMembers = 65536;
constexpr size_t kLongestName = 1024;
constexpr uint64_t kRegisterBytes = 16;
constexpr size_t kWord = sizeof(uint32_t);

std::string name_at(ByteView part, uint32_t offset) {
  ByteReader in = reader_at(part, offset);
  std::string name;
  while (const char letter = in.get<char>()) {
    if (name.size() == kLongestName) bad_input("a name is longer than {} bytes", kLongestName);
    name += letter;
  }
  return name;
}

void put_number(api::JsonWriter& json, const char* key, uint64_t value) {
  json.key(key).literal(std::to_string(value));
}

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

D3D12_DESCRIPTOR_RANGE_TYPE range_type(uint32_t input) {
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
  Definitions(ByteView part, api::JsonWriter& json) : part_(part), json_(json) {}

  std::vector<NamedBinding> read() {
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
    std::vector<NamedBinding> bindings;
    json_.key("bindings").open('[');
    for (uint32_t i = 0; i < binding_count; ++i) {
      bindings.push_back(binding(entry(bindings_at, i, version_ >= kModel51 ? 10 : 8)));
    }
    json_.close(']');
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

  struct Extent {
    uint64_t bytes = 0;
    uint64_t alignment = kWord;
  };

  ByteReader entry(uint32_t table, uint32_t index, size_t words) {
    if (++entries_ > kMostMembers) bad_input("it has more than {} members", kMostMembers);
    ByteReader in = reader_at(part_, table);
    in.take(uint64_t{index} * words * kWord);
    return ByteReader(in.take(words * kWord));
  }

  NamedBinding binding(ByteReader in) {
    NamedBinding named{name_at(part_, in.get<uint32_t>())};
    const auto input = in.get<uint32_t>();
    in.take(kWord);
    const std::string_view type = input_name(input, in.get<uint32_t>());
    in.take(kWord);
    named.type = range_type(input);
    named.first = in.get<uint32_t>();
    named.count = in.get<uint32_t>();
    if (named.count == 0) named.count = kUnbounded;
    in.take(kWord);
    if (!in.done()) named.space = in.get<uint32_t>();

    json_.open('{');
    json_.key("name").string(named.name);
    json_.key("kind").string(binding_kind(named.type));
    json_.key("type").string(type);
    put_number(json_, "slot", named.first);
    put_number(json_, "space", named.space);
    json_.key("slots").literal(named.count == kUnbounded ? "null" : std::to_string(named.count));
    const auto buffer = std::ranges::find_if(buffers_, [&](const Buffer& each) {
      return each.name == named.name || each.name == named.name + "[0]";
    });
    packed_ = type == "structured";
    if (buffer != buffers_.end() && (packed_ || type == "cbuffer" || type == "tbuffer")) {
      named.size = buffer->size;
      put_number(json_, "size", buffer->size);
      variables(*buffer);
    }
    json_.close('}');
    return named;
  }

  void variables(const Buffer& buffer) {
    json_.key("members").open('[');
    for (uint32_t i = 0; i < buffer.variables; ++i) {
      ByteReader in = entry(buffer.variables_at, i, version_ >= kModel5 ? 10 : 6);
      const std::string name = name_at(part_, in.get<uint32_t>());
      const auto offset = in.get<uint32_t>();
      in.take(2 * kWord);
      member(name, offset, in.get<uint32_t>(), 0);
    }
    json_.close(']');
  }

  // NOLINTNEXTLINE(misc-no-recursion): bounded by kDeepestStruct.
  Extent member(const std::string& name, uint32_t offset, uint32_t type_at, uint32_t depth) {
    if (depth > kDeepestStruct) bad_input("its structs nest deeper than {}", kDeepestStruct);
    ByteReader in = reader_at(part_, type_at);
    const auto kind = in.get<uint16_t>();
    const std::string_view scalar = scalar_name(in.get<uint16_t>());
    const auto rows = in.get<uint16_t>();
    const auto columns = in.get<uint16_t>();
    const auto elements = in.get<uint16_t>();
    const auto members = in.get<uint16_t>();
    const auto members_at = in.get<uint32_t>();
    if (kind != D3D_SVC_STRUCT && (scalar.empty() || rows == 0 || columns == 0)) return {};

    json_.open('{');
    json_.key("name").string(name);
    put_number(json_, "offset", offset);
    Extent one;
    if (kind == D3D_SVC_STRUCT) {
      if (version_ >= kModel5) in.take(4 * kWord);
      json_.key("type").string(version_ >= kModel5 ? name_at(part_, in.get<uint32_t>()) : "struct");
      json_.key("members").open('[');
      for (uint32_t i = 0; i < members; ++i) {
        ByteReader field = entry(members_at, i, 3);
        const std::string field_name = name_at(part_, field.get<uint32_t>());
        const auto field_type = field.get<uint32_t>();
        const auto field_offset = field.get<uint32_t>();
        const Extent inner = member(field_name, field_offset, field_type, depth + 1);
        one = {std::max(one.bytes, field_offset + inner.bytes),
               std::max(one.alignment, inner.alignment)};
      }
      json_.close(']');
    } else {
      one = numbers(kind, scalar, rows, columns);
    }
    const uint64_t stride = align_up(one.bytes, packed_ ? one.alignment : kRegisterBytes);
    put_number(json_, "elements", elements);
    put_number(json_, "stride", stride);
    json_.close('}');
    return {one.bytes + stride * (std::max<uint64_t>(elements, 1) - 1), one.alignment};
  }

  Extent numbers(uint32_t kind, std::string_view scalar, uint64_t rows, uint64_t columns) {
    const bool by_columns = kind == D3D_SVC_MATRIX_COLUMNS;
    const uint64_t size = scalar == "double" ? sizeof(double) : kWord;
    const uint64_t line = size * (by_columns ? rows : columns);
    const uint64_t line_stride = packed_ ? line : align_up(line, kRegisterBytes);
    json_.key("type").string(kind == D3D_SVC_SCALAR   ? std::string(scalar)
                             : kind == D3D_SVC_VECTOR ? text("{}{}", scalar, columns)
                                                      : text("{}{}x{}", scalar, rows, columns));
    json_.key("scalar").string(scalar);
    put_number(json_, "rows", rows);
    put_number(json_, "columns", columns);
    put_number(json_, "row_stride", by_columns ? size : line_stride);
    put_number(json_, "column_stride", by_columns ? line_stride : size);
    return {line + line_stride * ((by_columns ? columns : rows) - 1), size};
  }

  ByteView part_;
  api::JsonWriter& json_;
  std::vector<Buffer> buffers_;
  uint16_t version_ = 0;
  uint32_t entries_ = 0;
  bool packed_ = false;  // As a structured buffer is. A constant buffer pads to registers.
};

// Later forms of a signature put a stream before each element, and a precision after it.
struct SignatureForm {
  std::string_view tag;
  size_t words_before = 0;
  size_t words_after = 0;
};

void write_signature(ByteView part, const SignatureForm& form, api::JsonWriter& json) {
  ByteReader header(part);
  const auto count = header.get<uint32_t>();
  if (count > kMostMembers) bad_input("a signature has more than {} elements", kMostMembers);
  ByteReader in = reader_at(part, header.get<uint32_t>());
  for (uint32_t i = 0; i < count; ++i) {
    in.take(form.words_before * kWord);
    json.open('{');
    json.key("semantic").string(name_at(part, in.get<uint32_t>()));
    put_number(json, "index", in.get<uint32_t>());
    in.take(kWord);
    const auto component = in.get<uint32_t>();
    const auto place = in.get<uint32_t>();
    json.key("register").literal(place == UINT32_MAX ? "null" : std::to_string(place));
    const int columns = std::popcount(in.get<uint32_t>() & 0xfU);
    const std::string scalar = component == D3D_REGISTER_COMPONENT_UINT32   ? "uint"
                               : component == D3D_REGISTER_COMPONENT_SINT32 ? "int"
                                                                            : "float";
    json.key("type").string(columns > 1 ? scalar + std::to_string(columns) : scalar);
    json.close('}');
    in.take(form.words_after * kWord);
  }
}

}  // namespace

std::string_view binding_kind(D3D12_DESCRIPTOR_RANGE_TYPE type) {
  switch (type) {
    case D3D12_DESCRIPTOR_RANGE_TYPE_CBV: return "constant_buffer";
    case D3D12_DESCRIPTOR_RANGE_TYPE_SRV: return "read_only";
    case D3D12_DESCRIPTOR_RANGE_TYPE_UAV: return "read_write";
    default: return "sampler";
  }
}

std::optional<Reflection> read_reflection(ByteView container) {
  const Container parts(container);
  if (parts.part("DXIL")) return std::nullopt;
  Reflection reflection;
  api::JsonWriter json;
  json.open('{');
  if (const auto part = parts.part("RDEF")) reflection.bindings = Definitions(*part, json).read();
  const auto signature = [&](const char* key, std::initializer_list<SignatureForm> forms) {
    json.key(key).open('[');
    for (const SignatureForm& form : forms) {
      if (const auto part = parts.part(form.tag)) write_signature(*part, form, json);
    }
    json.close(']');
  };
  signature("inputs", {{"ISGN"}, {"ISG1", 1, 1}});
  signature("outputs", {{"OSGN"}, {"OSG5", 1}, {"OSG1", 1, 1}});
  json.close('}');
  reflection.json = json.take();
  return reflection;
}

}  // namespace fp
