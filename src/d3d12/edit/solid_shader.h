// Assembles a pixel shader that writes one colour, so that no compiler is needed.
#pragma once

#include <span>

#include "d3d12/edit/rule.h"

namespace fp::edit {

// DXBC. An integer target gets the nearest whole numbers.
Bytes solid_shader(const Colour& colour, std::span<const DXGI_FORMAT> targets);

}  // namespace fp::edit
