// Makes a pixel shader that writes one colour, where it can with no compiler.
#pragma once

#include <span>

#include <variant>
#include "d3d12/rewrite/hlsl_compiler.h"
#include "model/region.h"
#include "rules/rule.h"

namespace fp::edit {

// An integer target gets the nearest whole numbers. In DXIL that takes a compiler, and so gives
// HLSL.
std::variant<Bytes, HlslSource> solid_shader(const Colour& colour,
                                             std::span<const DXGI_FORMAT> targets, bool dxil);

}  // namespace fp::edit
