#include "d3d12/shader/reflection_dxil.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/dxil_program.h"

namespace fp {
namespace {

using namespace dxil;
using Shape = ReflectedMember::Shape;

// The operands of a resource's node. A constant buffer has its size in place of a kind.
enum ResourceOperand : uint8_t { Symbol = 1, Name, Space, First, Count, KindOrSize };
// The tags of a field's annotation.
enum FieldTag : uint8_t { Matrix = 2, Offset = 3, FieldName = 6, Component = 7, BitFields = 11 };
constexpr uint32_t kStrideTag = 1;
constexpr uint32_t kRowMajor = 1;

std::string_view kind_name(uint32_t kind) {
  static constexpr std::array kNames = {"unknown",
                                        "texture1d",
                                        "texture2d",
                                        "texture2dms",
                                        "texture3d",
                                        "texturecube",
                                        "texture1darray",
                                        "texture2darray",
                                        "texture2dmsarray",
                                        "texturecubearray",
                                        "buffer",
                                        "bytes",
                                        "structured",
                                        "cbuffer",
                                        "sampler",
                                        "tbuffer",
                                        "acceleration_structure",
                                        "feedback2d",
                                        "feedback2darray"};
  return kNames[kind < kNames.size() ? kind : 0];
}

// Empty for what is no number. A type of minimum precision is stored in 32 bits, which only
// `stored` tells.
std::string_view component_name(uint32_t component, const Type& stored) {
  // The normalised floats come after the plain ones, and then two kinds of packed bytes.
  static constexpr std::array<std::string_view, 19> kNames = {
      "",         "bool",   "int16_t", "uint16_t", "int",  "uint", "int64_t",
      "uint64_t", "half",   "float",   "double",   "half", "half", "float",
      "float",    "double", "double",  "uint",     "uint"};
  const std::string_view name = kNames[component < kNames.size() ? component : 0];
  if (stored.code == HalfType || (stored.code == IntegerType && stored.count == 16)) return name;
  return name == "half" ? "float" : name == "int16_t" ? "int" : name == "uint16_t" ? "uint" : name;
}

std::string checked_name(std::string name) {
  if (name.size() > kLongestName) bad_input("a name is longer than {} bytes", kLongestName);
  return name;
}

std::string struct_name(std::string_view name) {
  for (const std::string_view prefix :
       {"dx.alignment.legacy.", "hostlayout.", "struct.", "class."}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return checked_name(std::string(name));
}

class Reflector {
 public:
  explicit Reflector(ByteView program) : module_(program, Program::Wanted::Declarations) {
    // A list that starts with 0 has a struct and its annotation in turn. Another is for functions.
    for (const Node list : module_.named("dx.typeAnnotations")) {
      if (module_.integer(module_.operand(list, 0)) != 0) continue;
      const auto pairs = module_.operands(list).subspan(1);
      for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
        annotations_[&module_.type(module_.type_of(pairs[i]))] = pairs[i + 1];
      }
      break;
    }
  }

  std::vector<ReflectedBinding> bindings() {
    std::vector<ReflectedBinding> all;
    const auto resources = module_.named("dx.resources");
    if (resources.empty()) return all;
    // There is a list for each type, in the order of their numbers.
    for (const auto type : {D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, D3D12_DESCRIPTOR_RANGE_TYPE_SRV,
                            D3D12_DESCRIPTOR_RANGE_TYPE_UAV, D3D12_DESCRIPTOR_RANGE_TYPE_CBV}) {
      for (const Node node : module_.operands(module_.operand(resources[0], type))) {
        all.push_back(binding(type, node));
      }
    }
    return all;
  }

 private:
  void count_entry() {
    if (++entries_ > kMostMembers) bad_input("it has more than {} members", kMostMembers);
  }

  // Goes through pointers and arrays, and notes the arrays' lengths.
  const Type& innermost(uint64_t id, std::vector<uint64_t>& lengths) const {
    for (uint32_t depth = 0; depth <= kDeepestStruct; ++depth) {
      const Type& type = module_.type(id);
      if (type.code != ArrayType && type.code != PointerType) return type;
      if (type.code == ArrayType) lengths.push_back(type.count);
      id = type.parts[0];
    }
    bad_input("its arrays nest deeper than {}", kDeepestStruct);
  }

  ReflectedBinding binding(D3D12_DESCRIPTOR_RANGE_TYPE type, Node node) {
    count_entry();
    const auto number = [&](size_t index) { return module_.integer(module_.operand(node, index)); };
    ReflectedBinding found{{checked_name(module_.string(module_.operand(node, Name))), type,
                            number(Space), number(First), number(Count)}};
    found.type = type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV       ? "cbuffer"
                 : type == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER ? "sampler"
                                                               : kind_name(number(KindOrSize));
    if (found.type == "cbuffer") found.named.size = number(KindOrSize);
    packed_ = found.type == "structured";
    if (!packed_ && found.type != "cbuffer" && found.type != "tbuffer") return found;

    std::vector<uint64_t> lengths;
    const Type& whole = innermost(module_.type_of(module_.operand(node, Symbol)), lengths);
    const auto annotation = annotations_.find(&whole);
    if (annotation == annotations_.end()) return found;
    found.members = fields(whole, annotation->second, 0);
    if (packed_) {
      found.named.size = module_.integer(module_.tagged(module_.operands(node).back(), kStrideTag));
      for (ReflectedMember& element : *found.members) element.name = "$Element";  // As in DXBC.
    } else if (found.type == "tbuffer") {
      found.named.size = module_.integer(module_.operand(annotation->second, 0));
    }
    return found;
  }

  // A struct's annotation is its size in a constant buffer, and then a node for each field.
  // NOLINTNEXTLINE(misc-no-recursion): bounded by kDeepestStruct.
  std::vector<ReflectedMember> fields(const Type& whole, Node annotation, uint32_t depth) {
    if (depth > kDeepestStruct) bad_input("its structs nest deeper than {}", kDeepestStruct);
    std::vector<ReflectedMember> all;
    const auto nodes = module_.operands(annotation);
    for (size_t i = 0; i < whole.parts.size() && i + 1 < nodes.size(); ++i) {
      if (auto found = field(whole.parts[i], nodes[i + 1], depth)) all.push_back(std::move(*found));
    }
    return all;
  }

  // NOLINTNEXTLINE(misc-no-recursion): bounded by kDeepestStruct.
  std::optional<ReflectedMember> field(uint64_t type_id, Node node, uint32_t depth) {
    count_entry();
    ReflectedMember member{field_name(node)};
    // The offset is always the one that it would have in a constant buffer.
    if (!packed_) member.offset = module_.integer(module_.tagged(node, Offset));
    std::vector<uint64_t> lengths;
    const Type& type = innermost(type_id, lengths);
    if (const Node component = module_.tagged(node, Component)) {
      read_numbers(member, node, module_.integer(component), type, lengths);
      if (member.type.empty()) return std::nullopt;
    } else {
      const auto annotation = annotations_.find(&type);
      if (annotation == annotations_.end()) return std::nullopt;  // A texture, say.
      member.type = struct_name(type.name);
      member.members = fields(type, annotation->second, depth + 1);
    }
    for (const uint64_t length : lengths) {
      const uint64_t elements = std::max(member.elements, 1U) * (length & UINT32_MAX);
      if (std::max(length, elements) > UINT32_MAX)
        bad_input("its array {} is too long", member.name);
      member.elements = elements;
    }
    return member;
  }

  // Bit fields that share a word are one member, as "low|high".
  std::string field_name(Node node) const {
    const auto own = [&](Node field) {
      const Node name = module_.tagged(field, FieldName);
      return name ? checked_name(module_.string(name)) : "";
    };
    const auto bits = module_.operands(module_.tagged(node, BitFields));
    if (bits.empty()) return own(node);
    std::string all;
    for (const Node each : bits.first(std::min<size_t>(bits.size(), 64))) all += own(each) + "|";
    all.pop_back();
    return all.substr(0, kLongestName);
  }

  void read_numbers(ReflectedMember& member, Node node, uint32_t component, const Type& type,
                    std::vector<uint64_t>& lengths) const {
    const Type* line = &type;
    member.shape = type.code == VectorType ? Shape::Vector : Shape::Scalar;
    if (type.code == VectorType) member.columns = type.count;
    if (const Node matrix = module_.tagged(node, Matrix)) {
      member.rows = module_.integer(module_.operand(matrix, 0));
      member.columns = module_.integer(module_.operand(matrix, 1));
      member.shape = module_.integer(module_.operand(matrix, 2)) == kRowMajor
                         ? Shape::MatrixByRows
                         : Shape::MatrixByColumns;
      // It is an array of vectors, with or without a struct around it.
      if (type.code == StructType) line = &innermost(field_at(type.parts, 0), lengths);
      if (!lengths.empty()) lengths.pop_back();
    }
    if (member.rows - 1 >= 4 || member.columns == 0) bad_input("{} has no valid type", member.name);
    member.type =
        component_name(component, line->code == VectorType ? module_.type(line->parts[0]) : *line);
    // Shader model 6.9 has longer vectors. They are for structured buffers only, where an array of
    // scalars lies alike.
    if (member.columns > 4) {
      lengths.push_back(std::exchange(member.columns, 1));
      member.shape = Shape::Scalar;
    }
  }

  Program module_;
  std::map<const Type*, Node> annotations_;
  uint32_t entries_ = 0;
  bool packed_ = false;
};

}  // namespace

std::optional<std::vector<ReflectedBinding>> reflect_dxil(ByteView program) {
  std::vector<ReflectedBinding> bindings = Reflector(program).bindings();
  const auto unnamed = [](const ReflectedBinding& each) { return each.named.name.empty(); };
  if (!bindings.empty() && std::ranges::all_of(bindings, unnamed)) return std::nullopt;
  return bindings;
}

}  // namespace fp
