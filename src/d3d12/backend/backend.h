// The back end for Direct3D 12.
#pragma once

#include "model/backend.h"

namespace fp {

const Backend& d3d12_backend();

}  // namespace fp
