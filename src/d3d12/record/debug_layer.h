// Keeps what the debug layer says of the tool's calls from the program, which may break on it, and
// gathers what it says of the program's.
#pragma once

#include <thread>

#include "d3d12/api/com.h"
#include "d3d12/plan/steps.h"

namespace fp::record {

// The program hears nothing while this lives. It does nothing on a device with no debug layer.
class MutedDebugLayer {
 public:
  explicit MutedDebugLayer(ID3D12Device* device);
  MutedDebugLayer(const MutedDebugLayer&) = delete;
  MutedDebugLayer& operator=(const MutedDebugLayer&) = delete;
  ~MutedDebugLayer();

  bool exists() const { return static_cast<bool>(queue_); }
  bool is_heard() const { return cookie_.has_value(); }
  // This thread now makes that call of the program's, or submits at kNoCall. With none it makes
  // the tool's own, whose messages go to the log.
  void comes_to(std::optional<uint32_t> call) { call_ = call; }
  steps::Messages take() { return std::exchange(heard_, {}); }

 private:
  static void hear(D3D12_MESSAGE_CATEGORY category, D3D12_MESSAGE_SEVERITY severity,
                   D3D12_MESSAGE_ID id, const char* description, void* self) noexcept;

  Com<ID3D12InfoQueue> queue_;
  Com<ID3D12InfoQueue1> newer_;
  std::optional<DWORD> cookie_;
  std::thread::id thread_ = std::this_thread::get_id();
  std::optional<uint32_t> call_;
  steps::Messages heard_;
  std::set<D3D12_MESSAGE_ID> logged_;
};

}  // namespace fp::record
