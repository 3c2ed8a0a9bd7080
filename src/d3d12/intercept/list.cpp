// The wrapper of command lists and bundles. Its generated base tapes each call and passes it on.
#include "d3d12/api/com.h"
#include "d3d12/intercept/classes.h"
#include "d3d12/intercept/com_bases.h"
#include "d3d12/intercept/known_guids.h"
#include "d3d12/intercept/list_tape.h"

namespace fp::intercept {
namespace {

namespace list = api::list;

class Taped : public Unknown<api::family::GraphicsCommandList> {
 public:
  explicit Taped(Parts parts) : Unknown(std::move(parts)) {
    Com<ID3D12Device> owner;
    check(real()->GetDevice(owner.iid(), owner.out()), "Asking a command list for its device");
    target_increment_ = owner->GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE_RTV);
  }

  const ListTape* list_tape() const final { return &tape_; }

  void start(ListStart start) {
    tape_.reset(start.allocator, start.pipeline);
    if (!start.open) tape_.close(true);
  }

  template <class T>
  [[gnu::always_inline]] void tape(const T& call) {
    tape_.add(call);
  }

  template <class T>
  [[gnu::always_inline]] bool tape_at_once(const T& call) {
    return tape_.add_at_once(call);
  }

  void tape(const list::ExecuteBundle& call) {
    tape_.add(call);
    const Wrapper* const bundle = wrapper_of(call.pCommandList);
    tape_.add_bundle(bundle ? bundle->list_tape() : nullptr);
  }

  void tape(const list::OMSetRenderTargets& call) {
    std::array<D3D12_CPU_DESCRIPTOR_HANDLE, D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT> targets{};
    const D3D12_CPU_DESCRIPTOR_HANDLE* const given = call.pRenderTargetDescriptors;
    const UINT count = given ? call.NumRenderTargetDescriptors : 0;
    if (count > targets.size()) return tape_.miss_call();
    for (size_t index = 0; index < count; ++index) {
      targets[index].ptr = call.RTsSingleHandleToDescriptorRange
                               ? given->ptr + index * target_increment_
                               : given[index].ptr;
      tape_view(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, targets[index]);
    }
    const D3D12_CPU_DESCRIPTOR_HANDLE* const depth = call.pDepthStencilDescriptor;
    if (depth) tape_view(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, *depth);
    tape_.add(list::OMSetRenderTargets{count, count ? targets.data() : nullptr, FALSE, depth});
  }

  void tape(const list::BeginRenderPass& call) {
    const UINT count = call.pRenderTargets ? call.NumRenderTargets : 0;
    if (count > D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT) return tape_.miss_call();
    for (const auto& target : std::span(call.pRenderTargets, count)) {
      tape_view(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, target.cpuDescriptor);
    }
    if (call.pDepthStencil) {
      tape_view(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, call.pDepthStencil->cpuDescriptor);
    }
    tape_.add(list::BeginRenderPass{count, call.pRenderTargets, call.pDepthStencil, call.Flags});
  }

  void tape(const list::ClearRenderTargetView& call) {
    tape_view(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, call.RenderTargetView);
    tape_.add(call);
  }

  void tape(const list::ClearDepthStencilView& call) {
    tape_view(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, call.DepthStencilView);
    tape_.add(call);
  }

  void tape(const list::ClearUnorderedAccessViewUint& call) {
    tape_view(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, call.ViewCPUHandle);
    tape_.add(call);
  }

  void tape(const list::ClearUnorderedAccessViewFloat& call) {
    tape_view(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, call.ViewCPUHandle);
    tape_.add(call);
  }

 protected:
  ListTape tape_;

 private:
  void tape_view(D3D12_DESCRIPTOR_HEAP_TYPE type, D3D12_CPU_DESCRIPTOR_HANDLE handle) {
    tape_.add_view({handle, record::read_descriptor(*device(), type, handle)});
  }

  void gave_out_unknown(REFIID iid) final {
    const bool records_nothing =
        iid == kDestructionNotifier || std::ranges::contains(kDebugCommandLists, iid);
    if (!records_nothing) tape_.distrust();
  }

  size_t target_increment_ = 0;
};

class List final : public DeviceChild<api::forward::GraphicsCommandList<Taped>> {
 public:
  using DeviceChild::DeviceChild;

  HRESULT STDMETHODCALLTYPE Close() override {
    const HRESULT result = real()->Close();
    tape_.close(SUCCEEDED(result));
    if (const auto tape = tape_.closed()) record::closed_list(device(), tape);
    return result;
  }

  HRESULT STDMETHODCALLTYPE Reset(ID3D12CommandAllocator* allocator,
                                  ID3D12PipelineState* pipeline) override {
    const HRESULT result =
        real()->Reset(api::forward::unwrapped(allocator), api::forward::unwrapped(pipeline));
    if (SUCCEEDED(result)) tape_.reset(allocator, pipeline);
    record::reset_list();
    return result;
  }
};

}  // namespace

HRESULT adopt_list(Answer answer, const record::ObjectPtr& device, ListStart start) noexcept {
  if (!answer.needs_wrapper()) return answer.result;
  const HRESULT result = adopt_other(answer, class_of<List>(), device);
  // A video list has no wrapper.
  if (auto* const made = dynamic_cast<List*>(wrapper_of(answer.object()))) made->start(start);
  return result;
}

}  // namespace fp::intercept
