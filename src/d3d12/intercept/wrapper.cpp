#include "d3d12/intercept/wrapper.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "d3d12/intercept/known_guids.h"
#include "d3d12/intercept/tear_off.h"

namespace fp::intercept {

Wrapper::Wrapper(IUnknown* face, Parts parts)
    : face_(face),
      id_(parts.object ? record::id_of(*parts.object) : ObjectId::None),
      parts_(std::move(parts)) {}

HRESULT Wrapper::query_interface(REFIID iid, void** out) noexcept {
  const HRESULT result = parts_.real->QueryInterface(iid, out);
  if (FAILED(result) || !out || !*out) return result;
  const HRESULT handed = hand_out(iid, out);
  return FAILED(handed) ? handed : result;
}

ULONG Wrapper::add_ref() noexcept {
  return parts_.object ? record::add_ref(*parts_.object) : parts_.real->AddRef();
}

ULONG Wrapper::release() noexcept {
  // The last release drops the sentinel's hold on this wrapper.
  const std::shared_ptr<Wrapper> alive = weak_from_this().lock();
  return parts_.object ? record::release(*parts_.object) : parts_.real->Release();
}

HRESULT Wrapper::hand_out(REFIID iid, void** inout) noexcept {
  auto* const given = static_cast<IUnknown*>(*inout);
  if (implements(iid)) {
    *inout = face_;
  } else if (std::ranges::contains(kRefusedInterfaces, iid)) {
    log_line("The program was refused an interface for video, or one that is too new to record.");
    const std::shared_ptr<Wrapper> alive = weak_from_this().lock();
    static_cast<IUnknown*>(std::exchange(*inout, nullptr))->Release();
    return E_NOINTERFACE;
  } else {
    try {
      *inout = tear_off(*this, iid, given);
    } catch (const std::exception&) {
      return give_up(inout);
    }
    if (iid == kDestructionNotifier) has_destructors = true;
    gave_out_unknown(iid);
    // It may have a count of its own, so its references stay between it and the runtime.
    if (given != parts_.real) return S_OK;
  }
  if (parts_.object) record::gained_reference(*parts_.object);
  return S_OK;
}

HRESULT give_up(void** inout) noexcept {
  log_line("An object could not be wrapped, so the program was told that memory ran out.");
  static_cast<IUnknown*>(std::exchange(*inout, nullptr))->Release();
  return E_OUTOFMEMORY;
}

}  // namespace fp::intercept
