#include "vulkan/shader/descriptors.h"

#include <algorithm>

namespace fp::vk::spirv {
namespace {

std::optional<DeclaredKind> kind_of_handle(const Type& type) {
  using enum DeclaredKind;
  if (type.is(Op::OpTypeSampler)) return Sampler;
  if (type.is(Op::OpTypeAccelerationStructureKHR)) return AccelerationStructure;
  if (type.is(Op::OpTypeSampledImage))
    return type.element->dim == spv::Dim::Buffer ? UniformTexels : CombinedImage;
  if (!type.is(Op::OpTypeImage)) return std::nullopt;
  if (type.dim == spv::Dim::SubpassData) return InputAttachment;
  if (type.dim == spv::Dim::Buffer) return type.is_storage ? StorageTexels : UniformTexels;
  return type.is_storage ? StorageImage : SampledImage;
}

std::optional<DeclaredKind> kind_in(spv::StorageClass storage, const Type& type,
                                    const Binary& binary) {
  switch (storage) {
    case spv::StorageClass::UniformConstant: return kind_of_handle(type);
    case spv::StorageClass::StorageBuffer: return DeclaredKind::StorageBuffer;
    case spv::StorageClass::PushConstant: return DeclaredKind::UniformBuffer;
    case spv::StorageClass::Uniform:
      return binary.decoration(type.id, spv::Decoration::BufferBlock) ? DeclaredKind::StorageBuffer
                                                                      : DeclaredKind::UniformBuffer;
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Descriptor> descriptor_of(const Instruction& variable, const Declarations& declared) {
  using enum spv::Decoration;
  const Binary& binary = declared.binary;
  const Id id = variable.result;
  Descriptor made{.type = &declared.held_by(variable)};
  for (; made.type->is_array(); made.type = made.type->element, ++made.dimensions) {
    made.count = made.type->count == 0
                     ? kUnbounded
                     : std::min<uint64_t>(uint64_t{made.count} * made.type->count, kUnbounded);
  }
  const auto storage = variable.as<spv::StorageClass>(0);
  const std::optional<DeclaredKind> kind = kind_in(storage, *made.type, binary);
  if (!kind) return std::nullopt;
  made.kind = *kind;
  made.set = kPushSpace;
  if (storage != spv::StorageClass::PushConstant) {
    made.set = binary.decoration(id, DescriptorSet).value_or(0);
    made.binding = binary.decoration(id, Binding).value_or(0);
  }
  made.is_read_only = !made.type->members.empty();
  for (uint32_t member = 0; member < made.type->members.size() && made.is_read_only; ++member)
    made.is_read_only = binary.decoration(made.type->id, NonWritable, member).has_value();
  made.is_read_only |= !is_storage(made.kind) || binary.decoration(id, NonWritable);
  // A block with no name for its instance is known by that of its type.
  made.name = binary.name(binary.name(id).empty() ? made.type->id : id);
  return made;
}

}  // namespace fp::vk::spirv
