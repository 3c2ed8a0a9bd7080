// Tells what each instruction of a DXIL module writes, and from what.
#pragma once

#include "d3d12/shader/dxil_referents.h"

namespace fp::dxil {

// Whether it has an atomic or changes a counter. If not, the order of its threads cannot show.
bool meets_order(const Code& code);

// Throws an Error for bad input.
OrderFlow flow_of(const Code& code, const DxilMetadata& metadata, const Referents& referents,
                  Stage stage);

}  // namespace fp::dxil
