// Turns descriptors into the IR's resources and handles.
#include "vulkan/shader/handles.h"

#include "vulkan/shader/descriptors.h"
#include "vulkan/shader/pointers.h"
#include "vulkan/shader/stage_rows.h"

namespace fp::vk::spirv {
namespace {

Descriptor descriptor_behind(const Lowering& l, const Held& pointer) {
  return descriptor_of(l.binary.definition(pointer.target.variable), l.declared).value();
}

ir::Resource resource_for(const Descriptor& descriptor, ir::Access access) {
  return {.access = access,
          .space = descriptor.set,
          .first = descriptor.binding,
          .count = descriptor.count};
}

}  // namespace

const Type& image_in(const Type& type) {
  const Type* image = type.is(Op::OpTypeSampledImage) ? type.element : &type;
  if (!image->is(Op::OpTypeImage)) bad_input("it takes its type %{} for an image", type.id);
  return *image;
}

ir::Shape shape_of(const Type& image) {
  using enum ir::Shape;
  switch (image.dim) {
    case spv::Dim::Dim1D: return image.is_layered ? Lines : Line;
    case spv::Dim::Dim2D: return image.is_layered ? Planes : Plane;
    case spv::Dim::Dim3D: return Volume;
    case spv::Dim::Cube: return image.is_layered ? Cubes : Cube;
    case spv::Dim::Buffer: return Buffer;
    case spv::Dim::SubpassData: return Planes;
    default: return Unknown;
  }
}

void enter_buffer(Lowering& l, Held& pointer, const Type& pointee) {
  if (pointee.is_array()) return;
  const Descriptor descriptor = descriptor_behind(l, pointer);
  const bool is_uniform = descriptor.kind == DeclaredKind::UniformBuffer;
  if (!is_uniform && descriptor.kind != DeclaredKind::StorageBuffer) return;
  ir::Resource resource =
      resource_for(descriptor, is_uniform ? ir::Access::Constants : ir::Access::ReadWrite);
  if (is_uniform) resource.stride = extent_of(pointee);
  if (!is_uniform) resource.shape = ir::Shape::Raw;
  pointer.parts = {l.b.word(0), l.handle(resource, pointer[1])};
  pointer.target = {.home = is_uniform ? Home::Constants : Home::Buffer};
}

Parts load_handles(Lowering& l, const Held& pointer) {
  const Descriptor descriptor = descriptor_behind(l, pointer);
  const Type &type = l.declared.pointee(*pointer.type), &one = *descriptor.type;
  if (descriptor.kind == DeclaredKind::AccelerationStructure)
    return l.lacking("acceleration structures", type).parts;
  if (&type != &one || !one.has_handles)
    return l.lacking("a whole array of descriptors as a value", type).parts;
  Parts handles;
  if (!one.is(Op::OpTypeSampler)) {
    const Type& image = image_in(one);
    ir::Resource resource = resource_for(
        descriptor, is_storage(descriptor.kind) ? ir::Access::ReadWrite : ir::Access::ReadOnly);
    resource.shape = shape_of(image);
    resource.multisampled = image.is_multisampled;
    resource.number = number_for(*image.element);
    handles.push_back(l.handle(resource, pointer[1]));
  }
  // A texel buffer has no sampler, though its type may say so.
  if (one.is(Op::OpTypeSampledImage) && descriptor.kind == DeclaredKind::UniformTexels) {
    handles.push_back(l.b.undefined());
  } else if (!one.is(Op::OpTypeImage)) {
    handles.push_back(l.handle(resource_for(descriptor, ir::Access::Sampler), pointer[1]));
  }
  return handles;
}

std::array<Value, 3> texel_place(Lowering& l, const Type& image, const Held& coordinates,
                                 const Held& offset) {
  ir::Builder& b = l.b;
  const auto whole = [&](const Held& vector, size_t axis) {
    return axis >= vector.parts.size()
               ? b.word(0)
               : resized(b, signed_value(b, vector[axis], vector.scalar()), Width::Word);
  };
  std::array<Value, 4> place{};
  for (size_t axis = 0; axis < place.size(); ++axis) {
    const Value given = whole(coordinates, axis);
    place[axis] = b(Code::Add, given, whole(offset, axis));
  }
  if (image.dim != spv::Dim::SubpassData) return ir::texel_address(b, shape_of(image), place);
  const Value layer = read_built_in(l, spv::BuiltIn::Layer, 0);
  return {b(Code::Add, b.system(ir::System::Thread), place[0]),
          b(Code::Add, b.system(ir::System::Thread + 1), place[1]),
          b(Code::Add, b.system(ir::System::View), layer)};
}

Held texel_pointer(const Step& s) {
  const Held image = load_through(s.l, s.in(0));
  const Type& type = image_in(*image.type);
  if (type.is_multisampled) return s.l.lacking("atomics on the samples of an image", s.type());
  const auto [x, y, z] = texel_place(s.l, type, s.in(1), {});
  return {.type = &s.type(),
          .parts = {image[0], x, y, z},
          .target = {.home = Home::Texel, .shape = shape_of(type)}};
}

}  // namespace fp::vk::spirv
