// Puts a blob together from its chunks.
#pragma once

#include "base/hash.h"
#include "store/database.h"

namespace fp {

// Throws an Error that calls the file `name` unless the blob is there and matches its hash.
Bytes stored_blob(const Database& database, std::string_view name, Hash hash);

uint64_t stored_blob_size(const Database& database, std::string_view name, std::string_view hex);
Bytes stored_blob_part(const Database& database, std::string_view name, std::string_view hex,
                       uint64_t first, uint64_t size);

}  // namespace fp
