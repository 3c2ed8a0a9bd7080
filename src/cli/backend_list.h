// The one place that names the back ends.
#pragma once

#include "model/backend.h"

namespace fp {

std::vector<const Backend*> all_backends();

}  // namespace fp
