#include "base/version.h"

namespace fp {

std::string_view tool_version() { return FRAMEPROOF_VERSION; }

}  // namespace fp
