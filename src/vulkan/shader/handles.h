// The shapes of SPIR-V's images, and the places in them.
#pragma once

#include "vulkan/shader/lowering.h"

namespace fp::vk::spirv {

// Of an image or a sampled image. Throws an Error for bad input if it is neither.
const Type& image_in(const Type& type);
ir::Shape shape_of(const Type& image);

// x, y, and the layer or the depth. `offset` may have no parts.
std::array<Value, 3> texel_place(Lowering& l, const Type& image, const Held& coordinates,
                                 const Held& offset);

}  // namespace fp::vk::spirv
