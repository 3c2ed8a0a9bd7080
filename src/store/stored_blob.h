// Puts a blob together from its chunks.
#pragma once

#include "base/hash.h"
#include "store/database.h"

namespace fp {

// Throws an Error that calls the file `name` unless the blob is there and matches its hash.
Bytes stored_blob(const Database& database, std::string_view name, Hash hash);

}  // namespace fp
