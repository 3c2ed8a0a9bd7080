// The wrapper classes of a device's children, so that each is compiled in one file only.
#pragma once

#include "d3d12/intercept/adoption.h"

namespace fp::intercept {

// In children.cpp.
extern const WrapperClass kCommandAllocator;
extern const WrapperClass kCommandSignature;
extern const WrapperClass kDescriptorHeap;
extern const WrapperClass kFence;
extern const WrapperClass kHeap;
extern const WrapperClass kLifetimeTracker;
extern const WrapperClass kMetaCommand;
extern const WrapperClass kPipelineLibrary;
extern const WrapperClass kPipelineState;
extern const WrapperClass kProtectedSession;
extern const WrapperClass kQueryHeap;
extern const WrapperClass kResource;
extern const WrapperClass kRootSignature;
extern const WrapperClass kShaderCacheSession;
extern const WrapperClass kStateObject;

// In queue.cpp.
extern const WrapperClass kQueue;

HRESULT adopt_fence(Answer answer, const record::ObjectPtr& device) noexcept;

// A new list is open, with `allocator` and `pipeline`, or else closed and empty.
struct ListStart {
  bool open = false;
  ID3D12CommandAllocator* allocator = nullptr;
  ID3D12PipelineState* pipeline = nullptr;
};
HRESULT adopt_list(Answer answer, const record::ObjectPtr& device, ListStart start) noexcept;

}  // namespace fp::intercept
