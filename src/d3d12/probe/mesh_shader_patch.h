// Adds the instructions to a mesh shader that fill the log which mesh_shader_log.h describes.
#pragma once

#include "d3d12/probe/mesh_shader_log.h"

namespace fp::probe {

// `layout` has its stride, and is given the rest. Throws an Error for bad input.
Bytes logging_mesh_shader(const Container& shader, MeshLogLayout& layout);

}  // namespace fp::probe
