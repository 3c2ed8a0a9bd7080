#include "d3d12/record/debug_layer.h"

#include "base/text.h"
#include "capture/guard.h"

namespace fp::record {

MutedDebugLayer::MutedDebugLayer(ID3D12Device* device) : queue_(query<ID3D12InfoQueue>(device)) {
  std::array severities{D3D12_MESSAGE_SEVERITY_CORRUPTION, D3D12_MESSAGE_SEVERITY_ERROR,
                        D3D12_MESSAGE_SEVERITY_WARNING, D3D12_MESSAGE_SEVERITY_INFO,
                        D3D12_MESSAGE_SEVERITY_MESSAGE};
  D3D12_INFO_QUEUE_FILTER nothing{
      .DenyList = {.NumSeverities = severities.size(), .pSeverityList = severities.data()}};
  if (queue_ && FAILED(queue_->PushStorageFilter(&nothing))) queue_ = {};
  if (queue_) newer_ = query<ID3D12InfoQueue1>(device);
  DWORD cookie = 0;
  if (newer_ && SUCCEEDED(newer_->RegisterMessageCallback(
                    hear, D3D12_MESSAGE_CALLBACK_IGNORE_FILTERS, this, &cookie))) {
    cookie_ = cookie;
  }
}

MutedDebugLayer::~MutedDebugLayer() {
  if (cookie_) newer_->UnregisterMessageCallback(*cookie_);
  if (queue_) queue_->PopStorageFilter();
}

void MutedDebugLayer::hear(D3D12_MESSAGE_CATEGORY, D3D12_MESSAGE_SEVERITY severity,
                           D3D12_MESSAGE_ID id, const char* description, void* self) noexcept {
  constexpr size_t kMostMessages = 100'000;
  auto& layer = *static_cast<MutedDebugLayer*>(self);
  if (std::this_thread::get_id() != layer.thread_ || severity > D3D12_MESSAGE_SEVERITY_WARNING)
    return;
  guarded([&] {
    if (!layer.call_ && layer.logged_.insert(id).second)
      log_line(text("the debug layer says of a call of Frameproof's: {}", description));
    if (layer.call_ && layer.heard_.all.size() < kMostMessages) {
      layer.heard_.all.push_back({.call = *layer.call_,
                                  .severity = static_cast<uint32_t>(severity),
                                  .number = static_cast<uint32_t>(id),
                                  .text = description});
    }
  });
}

}  // namespace fp::record
