#include "d3d12/intercept/sentinel.h"

#include <array>
#include <mutex>
#include <utility>

#include "d3d12/api/com.h"
#include "d3d12/intercept/registry.h"
#include "d3d12/intercept/tear_off.h"

namespace fp::intercept {
namespace {

constexpr GUID kSentinelKey = {
    0x6f1c52d7, 0x83b4, 0x4e0a, {0x9d, 0x25, 0x71, 0xc8, 0x3a, 0xe6, 0x04, 0xbf}};

// The program's destructors may run after the sentinel's, and may still call the dying object.
// Nothing says when the last has run, so such a wrapper is freed only after many more of its kind.
void free_later(std::shared_ptr<Wrapper> wrapper) {
  struct Ring {
    std::mutex mutex;
    std::array<std::shared_ptr<Wrapper>, 256> wrappers;
    size_t next = 0;
  };
  static auto& ring = *new Ring;
  const std::lock_guard lock(ring.mutex);
  ring.wrappers[ring.next++ % ring.wrappers.size()].swap(wrapper);
}

class Sentinel final : public IUnknown {
 public:
  explicit Sentinel(std::shared_ptr<Wrapper> wrapper)
      : pointers_{wrapper->face(), wrapper->real_unknown(), wrapper->identity()},
        wrapper_(std::move(wrapper)) {}

  void register_wrapper() {
    for (const void* pointer : pointers_) register_pointer(pointer, *wrapper_);
  }

  HRESULT STDMETHODCALLTYPE QueryInterface(REFIID iid, void** out) override {
    if (!out) return E_POINTER;
    *out = iid == __uuidof(IUnknown) ? this : nullptr;
    if (!*out) return E_NOINTERFACE;
    AddRef();
    return S_OK;
  }

  ULONG STDMETHODCALLTYPE AddRef() override { return ++count_; }

  ULONG STDMETHODCALLTYPE Release() override {
    const ULONG left = --count_;
    if (left == 0) delete this;
    return left;
  }

 private:
  // The runtime may hold a lock of the dying object's, so this never calls that object.
  ~Sentinel() {
    for (const void* pointer : pointers_) forget_pointer(pointer, *wrapper_);
    wrapper_->destroyed = true;
    free_tear_offs(*wrapper_);
    record::remove(*wrapper_->object());
    if (wrapper_->has_destructors) free_later(std::move(wrapper_));
  }

  std::atomic<ULONG> count_ = 0;
  std::array<const void*, 3> pointers_;
  std::shared_ptr<Wrapper> wrapper_;
};

}  // namespace

void attach_sentinel(std::shared_ptr<Wrapper> wrapper) {
  auto* const real = static_cast<ID3D12Object*>(wrapper->real_unknown());
  const Com<Sentinel> sentinel(new Sentinel(std::move(wrapper)));
  sentinel->register_wrapper();
  check(real->SetPrivateDataInterface(kSentinelKey, sentinel.get()), "SetPrivateDataInterface");
}

}  // namespace fp::intercept
