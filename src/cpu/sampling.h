// Samples a texture by the rules of section 7.18 of Direct3D 11.3's functional specification.
#pragma once

#include <functional>

#include "cpu/watcher.h"

namespace fp::cpu {

using OperandRows = std::array<const Row*, ir::SampleOperand::Count>;
using TouchTaker = std::function<void(uint32_t lane, const Touch&)>;

// Fills four rows of `parts`. `take` may be null, and else is given each texel that has a weight.
void sample_texture(const ir::Op& op, const OperandRows& operands, const View& view,
                    const Sampler& sampler, uint32_t filter_bits, Mask lanes, Row* parts,
                    const TouchTaker* take);

}  // namespace fp::cpu
