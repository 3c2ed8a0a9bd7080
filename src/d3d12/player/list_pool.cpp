#include "d3d12/player/list_pool.h"

namespace fp {
namespace {

constexpr size_t kMostUnused = 32;  // Of each type.

}  // namespace

std::shared_ptr<OwnList> ListPool::open(D3D12_COMMAND_LIST_TYPE type) {
  std::unique_lock lock(mutex_);
  auto& unused = unused_[type];
  if (unused.empty()) {
    lock.unlock();
    return std::make_shared<OwnList>(gpu_, type);
  }
  std::shared_ptr<OwnList> own = std::move(unused.back());
  unused.pop_back();
  lock.unlock();
  check(own->allocator->Reset(), "resetting a command allocator");
  check(own->list->Reset(own->allocator.get(), nullptr), "resetting a command list");
  return own;
}

std::shared_ptr<void> ListPool::close(std::shared_ptr<OwnList> list, D3D12_COMMAND_LIST_TYPE type) {
  check(list->list->Close(), "closing a command list");
  std::unique_lock lock(mutex_);
  auto& unused = unused_[type];
  unused.reserve(kMostUnused);
  lock.unlock();
  return {nullptr, [this, &unused, list = std::move(list)](void*) mutable {
            const std::shared_ptr<OwnList> done = std::move(list);
            const std::lock_guard giving(mutex_);
            if (unused.size() < kMostUnused) unused.push_back(done);
          }};
}

}  // namespace fp
