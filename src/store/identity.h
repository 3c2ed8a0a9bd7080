// The hash that names a capture.
#pragma once

#include "base/hash.h"
#include "store/database.h"

namespace fp {

// Under this key of `meta`, sealing notes it.
constexpr std::string_view kIdentityKey = "identity";

// Of the steps, and of which bytes each checkpoint, content and shader has. Reads no blob.
Hash work_out_identity(const Database& database);

}  // namespace fp
