// Writes the names and types of a module's bindings, inputs and outputs as JSON.
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "ir/resource_uses.h"
#include "vulkan/shader/descriptors.h"
#include "vulkan/shader/lowering.h"

namespace fp::vk::spirv {
namespace {

using Json = nlohmann::ordered_json;

constexpr uint32_t kMostMembers = 65536;

std::string scalar_name(const Type& type) {
  if (type.is(Op::OpTypeBool)) return "bool";
  if (type.is(Op::OpTypeFloat))
    return type.bits == 64 ? "double" : type.bits == 32 ? "float" : "half";
  const std::string_view word = type.is_signed ? "int" : "uint";
  return type.bits == 32 ? std::string(word) : text("{}{}_t", word, type.bits);
}

std::string image_name(const Type& image) {
  using enum spv::Dim;
  if (image.dim == Buffer) return "buffer";
  if (image.dim == SubpassData) return "input_attachment";
  const std::string_view shape = image.dim == Dim1D   ? "1d"
                                 : image.dim == Dim3D ? "3d"
                                 : image.dim == Cube  ? "cube"
                                                      : "2d";
  return text("texture{}{}{}", shape, image.is_multisampled ? "ms" : "",
              image.is_layered ? "array" : "");
}

// The rest is still of use if it cannot be lowered.
std::set<uint32_t> locations_feeding_position(const Declarations& declared, const Uses& uses) try {
  if (declared.binary.stage() != Stage::Vertex) return {};
  return ir::position_inputs(lowered(declared, uses, nullptr));
} catch (const Error&) {
  return {};
}

class Reflector {
 public:
  explicit Reflector(const Declarations& declared)
      : declared_(declared), binary_(declared.binary) {}

  Json run() {
    std::multimap<std::pair<uint32_t, uint32_t>, Descriptor> descriptors;
    std::array<std::multimap<uint32_t, Json>, 2> signatures;
    const Uses uses = uses_of(declared_);
    feeding_position_ = locations_feeding_position(declared_, uses);
    for (const Id id : uses.variables | std::views::keys) {
      const Instruction& variable = binary_.definition(id);
      if (const auto found = descriptor_of(variable, declared_))
        descriptors.emplace(std::pair(found->set, found->binding), *found);
      if (const auto port = port_of(variable, declared_))
        add_port(*port, binary_.name(id), signatures[port->is_output]);
    }
    Json all{{"bindings", Json::array()}, {"inputs", Json::array()}, {"outputs", Json::array()}};
    for (const auto& [place, each] : descriptors) add_binding(each, all["bindings"]);
    for (auto& [place, each] : signatures[0]) all["inputs"].push_back(std::move(each));
    for (auto& [place, each] : signatures[1]) all["outputs"].push_back(std::move(each));
    return all;
  }

 private:
  void count_entry() {
    if (++entries_ > kMostMembers) bad_input("it has more than {} members", kMostMembers);
  }

  void add_binding(const Descriptor& descriptor, Json& all) {
    using enum DeclaredKind;
    const Type& type = *descriptor.type;
    const auto add = [&](std::string_view kind, std::string_view sort) -> Json& {
      count_entry();
      return all.emplace_back(
          Json{{"name", descriptor.name},
               {"kind", kind},
               {"type", sort},
               {"slot", descriptor.binding},
               {"space", descriptor.set},
               {"slots", descriptor.count == kUnbounded ? Json() : Json(descriptor.count)}});
    };
    if (descriptor.kind == UniformBuffer) {
      add("constant_buffer", "cbuffer")
          .update({{"size", extent_of(type)}, {"members", members(type)}});
    } else if (descriptor.kind == StorageBuffer) {
      describe_storage(type, add("read_write", "structured"));
    } else if (descriptor.kind == AccelerationStructure) {
      add("read_only", "acceleration_structure");
    } else if (descriptor.kind != Sampler) {
      add(is_storage(descriptor.kind) ? "read_write" : "read_only",
          image_name(type.is(Op::OpTypeImage) ? type : *type.element));
    }
    if (descriptor.kind == Sampler || descriptor.kind == CombinedImage) add("sampler", "sampler");
  }

  // Readers repeat the members every `size` bytes, which is wrong for an array behind a header.
  void describe_storage(const Type& block, Json& binding) {
    const Member* last = block.members.empty() ? nullptr : &block.members.back();
    if (!last || !last->type->is(Op::OpTypeRuntimeArray)) {
      binding.update({{"size", extent_of(block)}, {"members", members(block)}});
    } else if (last->offset == 0) {
      Json element = Json::array();
      add_member("$Element", {.type = last->type->element, .matrix = last->matrix}, element);
      binding.update({{"size", last->type->stride}, {"members", std::move(element)}});
    } else {
      binding["type"] = "bytes";
    }
  }

  Json members(const Type& whole) {
    Json all = Json::array();
    for (uint32_t index = 0; index < whole.members.size(); ++index) {
      const std::string_view name = binary_.name(whole.id, index);
      add_member(name.empty() ? text("m{}", index) : std::string(name), whole.members[index], all);
    }
    return all;
  }

  // An array of arrays is one long array, unless it has gaps.
  void add_member(const std::string& name, const Member& member, Json& all) {
    count_entry();
    const Type* type = member.type;
    uint64_t elements = 0, stride = extent_of(*type, member.matrix);
    while (type->is_array() && (elements == 0 || stride == uint64_t{type->stride} * type->count)) {
      elements = std::max<uint64_t>(elements, 1) * type->count;
      if (elements == 0 || elements > UINT32_MAX) return;
      stride = type->stride;
      type = type->element;
    }
    Json made{
        {"name", name}, {"offset", member.offset}, {"elements", elements}, {"stride", stride}};
    if (type->is(Op::OpTypeStruct)) {
      made.update({{"type", binary_.name(type->id)}, {"members", members(*type)}});
    } else if (type->is_array()) {
      made.update({{"type", "array"}, {"members", Json::array()}});
      add_member("$Element", {.type = type, .matrix = member.matrix}, made["members"]);
    } else if (type->innermost().bits < 16) {
      return;  // The tables have no scalars of one byte.
    } else {
      describe_numbers(*type, member.matrix, made);
    }
    all.push_back(std::move(made));
  }

  static void describe_numbers(const Type& type, MatrixLayout layout, Json& made) {
    const std::string scalar = scalar_name(type.innermost());
    const uint32_t size = type.innermost().bits / 8;
    const bool is_matrix = type.is(Op::OpTypeMatrix), by_columns = is_matrix && !layout.by_rows;
    const uint32_t rows = is_matrix ? type.element->count : 1, columns = std::max(type.count, 1U);
    const uint32_t line = is_matrix ? layout.stride : size * columns;
    made.update({{"type", is_matrix     ? text("{}{}x{}", scalar, rows, columns)
                          : columns > 1 ? text("{}{}", scalar, columns)
                                        : scalar},
                 {"scalar", scalar},
                 {"rows", rows},
                 {"columns", columns},
                 {"row_stride", by_columns ? size : line},
                 {"column_stride", by_columns ? line : size}});
  }

  // One entry for each location, or each four scalars of a built-in.
  void add_port(const Port& port, std::string_view name, std::multimap<uint32_t, Json>& all) {
    const auto in_one_row = [](const Slot& a, const Slot& b) {
      return a.built_in == b.built_in && a.place / 4 == b.place / 4;
    };
    for (const auto row : port.slots | std::views::chunk_by(in_one_row)) {
      count_entry();
      const Slot& first = row.front();
      const std::string scalar = scalar_name(*first.type);
      Json made{
          {"semantic", first.built_in ? name_of("BuiltIn", std::to_underlying(*first.built_in))
                                      : std::string(kLocationSemantic)},
          {"index", first.place / 4},
          {"register", first.built_in ? Json() : Json(first.place / 4)},
          {"type", row.size() > 1 ? text("{}{}", scalar, row.size()) : scalar}};
      if (!first.built_in && !name.empty()) made["name"] = name;
      if (!first.built_in && !port.is_output && feeding_position_.contains(first.place / 4))
        made["feeds_position"] = true;
      all.emplace(first.built_in ? UINT32_MAX : first.place, std::move(made));
    }
  }

  const Declarations& declared_;
  const Binary& binary_;
  std::set<uint32_t> feeding_position_;
  uint32_t entries_ = 0;
};

}  // namespace
}  // namespace fp::vk::spirv

namespace fp::vk {

std::string reflection_json(ByteView module, const Specialisation& specialisation) {
  return spirv::reading([&] {
    const spirv::Binary binary(module);
    const spirv::Declarations declared(binary, specialisation);
    return spirv::Reflector(declared).run().dump(-1, ' ', /*ensure_ascii=*/false,
                                                 spirv::Json::error_handler_t::replace);
  });
}

}  // namespace fp::vk
