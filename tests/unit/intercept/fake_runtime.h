// A Direct3D 12 runtime that only counts references, keeps private data and notes what it is given.
#pragma once

#include <atomic>
#include <vector>

#include "base/hash.h"
#include "d3d12/api/com.h"

namespace fp::fake {

constexpr UINT kIncrement = 32;

// An interface that no header has, with a pointer of its own. Every object has it.
constexpr IID kVendorIid = {0x11111111, 0x2222, 0x3333, {1, 2, 3, 4, 5, 6, 7, 8}};
struct Vendor : IUnknown {
  virtual double STDMETHODCALLTYPE Sum(int a, float b, int c, double d, int e, int f, int g,
                                       int h) = 0;
  virtual void STDMETHODCALLTYPE Take(IUnknown* object) = 0;
};

// Stands for a version newer than the headers: every object answers it with its own pointer.
constexpr IID kFutureIid = {0x44444444, 0x5555, 0x6666, {1, 2, 3, 4, 5, 6, 7, 8}};

// The objects among the arguments of calls on this thread, in order.
inline thread_local std::vector<const void*> received;
// While this is set, a list's draws, copies, predicates and stencil values go into it, and buffers
// are copied at once.
inline thread_local std::vector<std::string>* noted_calls = nullptr;
// Unless it is 0, the first handle of the descriptor heap that this thread makes next.
inline thread_local size_t next_heap_start = 0;
// The description of the latest unordered access view that this thread made.
inline thread_local D3D12_UNORDERED_ACCESS_VIEW_DESC latest_uav{};
inline std::atomic<int> live_objects = 0;

// Each has one reference. The device has the versions up to ID3D12Device4, and gives the same root
// signature for as long as one lives.
ID3D12Device* make_device();
ID3D12DeviceFactory* make_factory();

}  // namespace fp::fake
