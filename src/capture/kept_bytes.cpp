#include "capture/kept_bytes.h"

#include <map>
#include <mutex>

#include "base/hash.h"

namespace fp::record {

KeptBytes keep_bytes(Bytes bytes) {
  struct Kept {
    std::recursive_mutex mutex;
    std::map<Hash, std::weak_ptr<const Bytes>> by_hash;
  };
  static auto* const kept = new Kept;  // Never destroyed, as the registry is not.
  const Hash hash = hash_bytes(bytes);
  const std::lock_guard lock(kept->mutex);
  if (KeptBytes known = kept->by_hash[hash].lock()) return known;
  KeptBytes added(new Bytes(std::move(bytes)), [hash](const Bytes* dying) {
    delete dying;
    const std::lock_guard again(kept->mutex);
    if (kept->by_hash[hash].expired()) kept->by_hash.erase(hash);
  });
  kept->by_hash[hash] = added;
  return added;
}

KeptBytes arrived(const std::shared_future<KeptBytes>& bytes, std::chrono::seconds patience) try {
  return bytes.wait_for(patience) == std::future_status::ready ? bytes.get() : nullptr;
} catch (const std::future_error&) {
  return nullptr;
}

}  // namespace fp::record
