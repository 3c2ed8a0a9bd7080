// Bytes that the recorder holds on to, each content once.
#pragma once

#include <chrono>
#include <future>
#include <memory>

#include "base/bytes.h"
#include "base/hash.h"

namespace fp::record {

using KeptBytes = std::shared_ptr<const Bytes>;

// Safe on any thread.
KeptBytes keep_bytes(Bytes bytes);

// Null if their copy failed, or is not done in time.
KeptBytes arrived(const std::shared_future<KeptBytes>& bytes, std::chrono::seconds patience);

}  // namespace fp::record
