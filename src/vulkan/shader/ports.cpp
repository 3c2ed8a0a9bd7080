#include "vulkan/shader/ports.h"

#include "base/error.h"

namespace fp::vk::spirv {
namespace {

constexpr uint64_t kMostPortScalars = 1024;

class PortLayout {
 public:
  PortLayout(const Binary& binary, Port& port) : binary_(binary), port_(port) {}

  // Of a variable, or a member of a block.
  void add_decorated(const Type& type, Slot sort, Id id, uint32_t member) {
    using enum spv::Decoration;
    const auto has = [&](spv::Decoration which) { return binary_.decoration(id, which, member); };
    if (const auto which = has(BuiltIn)) {
      sort.built_in = static_cast<spv::BuiltIn>(*which);
      in_built_in_ = 0;
    }
    location_ = has(Location).value_or(location_);
    sort.is_flat |= has(Flat).has_value();
    sort.is_linear |= has(NoPerspective).has_value();
    sort.at_centroid |= has(Centroid).has_value();
    sort.at_sample |= has(Sample).has_value();
    sort.of_patch |= has(Patch) || sort.built_in == spv::BuiltIn::TessLevelOuter ||
                     sort.built_in == spv::BuiltIn::TessLevelInner;
    sort.stream = has(Stream).value_or(sort.stream);
    add(type, sort, has(Component).value_or(0));
  }

 private:
  void add(const Type& type, Slot sort, uint32_t component) {
    constexpr uint32_t kMostLocations = 4096;
    if (type.is(Op::OpTypeStruct)) {
      for (uint32_t index = 0; index < type.members.size(); ++index)
        add_decorated(*type.members[index].type, sort, type.id, index);
    } else if (type.is_series() && !type.is(Op::OpTypeVector)) {
      for (uint32_t index = 0; index < type.count; ++index) add(*type.element, sort, component);
    } else {
      if (location_ >= kMostLocations || component > 3)
        bad_input("it has a location past {}, or a component past 3", kMostLocations - 1);
      sort.type = &type.innermost();
      for (uint32_t index = 0; index < type.scalars; ++index) {
        sort.place = sort.built_in ? in_built_in_++ : location_ * 4 + component;
        port_.slots.push_back(sort);
        component += sort.type->bits == 64 ? 2 : 1;
      }
      if (!sort.built_in) location_ += (component + 3) / 4;
    }
  }

  const Binary& binary_;
  Port& port_;
  uint32_t location_ = 0;
  uint32_t in_built_in_ = 0;
};

bool counts_vertices(Id id, const Type& type, bool is_output, const Binary& binary) {
  using enum spv::BuiltIn;
  if (!type.is_array()) return false;
  const Stage stage = binary.stage();
  if (stage == Stage::Pixel)
    return binary.decoration(id, spv::Decoration::PerVertexKHR).has_value();
  const auto built_in = static_cast<spv::BuiltIn>(
      binary.decoration(id, spv::Decoration::BuiltIn).value_or(std::to_underlying(Position)));
  if (built_in == TessLevelOuter || built_in == TessLevelInner ||
      binary.decoration(id, spv::Decoration::Patch) ||
      binary.decoration(type.innermost().id, spv::Decoration::Patch, 0))
    return false;
  return stage == Stage::Hull ||
         (is_output ? stage == Stage::Mesh : stage == Stage::Domain || stage == Stage::Geometry);
}

}  // namespace

std::optional<Port> port_of(const Instruction& variable, const Declarations& declared) {
  const auto storage = variable.as<spv::StorageClass>(0);
  if (storage != spv::StorageClass::Input && storage != spv::StorageClass::Output)
    return std::nullopt;
  const Binary& binary = declared.binary;
  const Id id = variable.result;
  const Type& whole = declared.held_by(variable);
  Port port{.is_output = storage == spv::StorageClass::Output,
            .blend_index = binary.decoration(id, spv::Decoration::Index).value_or(0)};
  port.is_arrayed = counts_vertices(id, whole, port.is_output, binary);
  const Type& type = port.is_arrayed ? *whole.element : whole;
  if (type.scalars > kMostPortScalars || type.weight > 4 * kMostPortScalars)
    bad_input("its input or output %{} has more than {} scalars", id, kMostPortScalars);
  PortLayout(binary, port).add_decorated(type, {}, id, kNoMember);
  return port;
}

}  // namespace fp::vk::spirv
