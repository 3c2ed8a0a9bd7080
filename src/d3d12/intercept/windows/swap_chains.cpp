#include "d3d12/intercept/windows/swap_chains.h"

#include <dxgi1_4.h>

#include "d3d12/api/com.h"
#include "d3d12/intercept/windows/activation.h"
#include "d3d12/intercept/windows/nesting.h"
#include "d3d12/intercept/windows/vtable_patch.h"
#include "d3d12/intercept/wrappers.h"
#include "launch/shared_progress.h"
#include "launch/triggers.h"

namespace fp::standin {
namespace {

using intercept::recorded;
using intercept::unwrap;

// It holds no reference. The id tells the queue from a later object at the same address.
struct QueueNote {
  IUnknown* wrapper = nullptr;
  ObjectId id = ObjectId::None;

  static QueueNote of(IUnknown* queue) {
    const record::ObjectPtr object = recorded(queue);
    return object ? QueueNote{queue, record::id_of(*object)} : QueueNote{};
  }
  bool alive() const { return wrapper && of(wrapper).id == id; }
};

// Kept in a swap chain's private data, as plain bytes.
struct Queues {
  QueueNote created_with;
  std::array<QueueNote, DXGI_MAX_SWAP_CHAIN_BUFFERS> by_buffer;  // Set by ResizeBuffers1.

  IUnknown* presenting(UINT buffer) const {
    if (buffer < by_buffer.size() && by_buffer[buffer].alive()) return by_buffer[buffer].wrapper;
    return created_with.alive() ? created_with.wrapper : nullptr;
  }
};

constexpr GUID kQueuesGuid = {
    0x6f1d3b52, 0x8c47, 0x4e0a, {0x9b, 0x36, 0x51, 0xd2, 0x7a, 0xe4, 0x0c, 0x98}};

// Empty for the swap chain of another API.
std::optional<Queues> queues_of(IDXGIObject* chain) {
  Queues queues;
  UINT size = sizeof queues;
  if (chain->GetPrivateData(kQueuesGuid, &size, &queues) != S_OK) return std::nullopt;
  return queues;
}

// A recorder or overlay that has hooked the runtime's own code runs inside our call to it. It works
// with the runtime's device and queue, so it must get no wrapper.
struct InDxgi;

constexpr auto kInDxgi = [](auto real, auto... arguments) {
  const Nesting<InDxgi> nesting;
  return real(arguments...);
};

HRESULT get_buffer(HRESULT (*real)(IDXGISwapChain*, UINT, REFIID, void**), IDXGISwapChain* chain,
                   UINT index, REFIID iid, void** buffer) {
  const HRESULT result = real(chain, index, iid, buffer);
  const std::optional<Queues> queues = SUCCEEDED(result) ? queues_of(chain) : std::nullopt;
  if (!queues) return result;
  if (Nesting<InDxgi>::inside()) {
    // The caller may also be the program's window procedure, so the buffer must still be known.
    Com<ID3D12Resource> known;
    void** const out = known.out();
    if (SUCCEEDED(real(chain, index, known.iid(), out)))
      intercept::wrap_back_buffer(queues->presenting(index), known.iid(), out);
    return result;
  }
  const HRESULT wrapped = intercept::wrap_back_buffer(queues->presenting(index), iid, buffer);
  return FAILED(wrapped) ? wrapped : result;
}

HRESULT get_device(HRESULT (*real)(IDXGIDeviceSubObject*, REFIID, void**),
                   IDXGIDeviceSubObject* chain, REFIID iid, void** device) {
  const HRESULT result = real(chain, iid, device);
  if (FAILED(result) || Nesting<InDxgi>::inside() || !queues_of(chain)) return result;
  const HRESULT wrapped = intercept::rewrap(iid, device);
  return FAILED(wrapped) ? wrapped : result;
}

HRESULT resize_buffers1(HRESULT (*real)(IDXGISwapChain3*, UINT, UINT, UINT, DXGI_FORMAT, UINT,
                                        const UINT*, IUnknown* const*),
                        IDXGISwapChain3* chain, UINT count, UINT width, UINT height,
                        DXGI_FORMAT format, UINT flags, const UINT* nodes, IUnknown* const* given) {
  std::optional<Queues> queues = queues_of(chain);
  // A count of 0 keeps the number of buffers.
  DXGI_SWAP_CHAIN_DESC1 resized{.BufferCount = count};
  if (queues && count == 0) chain->GetDesc1(&resized);
  if (!queues || !given || resized.BufferCount > DXGI_MAX_SWAP_CHAIN_BUFFERS) {
    return real(chain, count, width, height, format, flags, nodes, given);
  }
  std::array<IUnknown*, DXGI_MAX_SWAP_CHAIN_BUFFERS> unwrapped{};
  for (UINT i = 0; i < resized.BufferCount; ++i) {
    unwrapped[i] = unwrap(given[i]);
    queues->by_buffer[i] = QueueNote::of(given[i]);
  }
  const HRESULT result =
      kInDxgi(real, chain, count, width, height, format, flags, nodes, unwrapped.data());
  if (SUCCEEDED(result)) chain->SetPrivateData(kQueuesGuid, sizeof *queues, &*queues);
  return result;
}

// False if the recorder does not know the swap chain.
bool announce_present(IDXGISwapChain* any_chain) {
  const std::optional<Queues> queues = queues_of(any_chain);
  const auto chain = queues ? query<IDXGISwapChain3>(any_chain) : Com<IDXGISwapChain3>();
  if (!chain) return false;
  const UINT index = chain->GetCurrentBackBufferIndex();
  Com<ID3D12Resource> buffer;
  if (FAILED(chain->GetBuffer(index, buffer.iid(), buffer.out()))) return false;
  const record::ObjectPtr queue = recorded(queues->presenting(index));
  const record::ObjectPtr back_buffer = recorded(buffer.get());
  if (!queue || !back_buffer) return false;
  if (is_triggered(*active_settings())) record::trigger();
  record::before_present(*queue, *back_buffer);
  return true;
}

struct Presenting;

constexpr auto kPresent = [](auto real, auto* chain, UINT interval, UINT flags, auto... rest) {
  const Nesting<Presenting> nesting;
  const bool counts =
      nesting.outermost() && !(flags & DXGI_PRESENT_TEST) && announce_present(chain);
  const HRESULT result = kInDxgi(real, chain, interval, flags, rest...);
  if (counts) {
    record::after_present();
    note_presents(record::presents());
  }
  return result;
};

void watch_swap_chain(IDXGISwapChain* chain, IUnknown* queue) noexcept try {
  const Queues queues{.created_with = QueueNote::of(queue)};
  chain->SetPrivateData(kQueuesGuid, sizeof queues, &queues);
  const auto newest = query<IDXGISwapChain3>(chain);
  if (!newest) return;
  for (IDXGISwapChain* const face : {chain, static_cast<IDXGISwapChain*>(newest.get())}) {
    VtablePatch<&IDXGISwapChain::GetBuffer, get_buffer>::apply(face);
    VtablePatch<&IDXGISwapChain::GetDevice, get_device>::apply(face);
    VtablePatch<&IDXGISwapChain::Present, kPresent>::apply(face);
    VtablePatch<&IDXGISwapChain::ResizeBuffers, kInDxgi>::apply(face);
  }
  VtablePatch<&IDXGISwapChain1::Present1, kPresent>::apply(newest.get());
  VtablePatch<&IDXGISwapChain3::ResizeBuffers1, resize_buffers1>::apply(newest.get());
} catch (const std::exception& error) {
  log_line(error.what());
}

// Each way to make a swap chain takes the queue first, and gives its result last. Where one calls
// another, the inner call sees the runtime's own queue and does nothing.
constexpr auto kCreate = [](auto real, auto* factory, IUnknown* queue, auto... rest) {
  IUnknown* const real_queue = unwrap(queue);
  const HRESULT result = kInDxgi(real, factory, real_queue, rest...);
  auto* const chain = std::get<sizeof...(rest) - 1>(std::tuple(rest...));
  if (SUCCEEDED(result) && real_queue != queue && chain && *chain) watch_swap_chain(*chain, queue);
  return result;
};

}  // namespace

void watch_factory(IUnknown* any_factory) noexcept try {
  const auto factory = query<IDXGIFactory2>(any_factory);
  if (!factory) return;
  VtablePatch<&IDXGIFactory::CreateSwapChain, kCreate>::apply(factory.get());
  VtablePatch<&IDXGIFactory2::CreateSwapChainForHwnd, kCreate>::apply(factory.get());
  VtablePatch<&IDXGIFactory2::CreateSwapChainForCoreWindow, kCreate>::apply(factory.get());
  VtablePatch<&IDXGIFactory2::CreateSwapChainForComposition, kCreate>::apply(factory.get());
} catch (const std::exception& error) {
  log_line(error.what());
}

}  // namespace fp::standin
