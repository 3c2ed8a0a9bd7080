// Makes draws and sets root arguments, bare and through the wrappers, for callgrind to count.
// It prints a line for each entry to count_these(): the method, `bare` or `wrapped`, and the calls.
#include <iostream>
#include <string_view>

#include "base/error.h"
#include "d3d12/api/com.h"
#include "d3d12/intercept/wrappers.h"
#include "null/null_runtime.h"

namespace {

using List = ID3D12GraphicsCommandList;

// About as many as one of the game's lists holds.
constexpr UINT kCalls = 1500;
constexpr UINT kConstants[4] = {1, 2, 3, 4};
constexpr uint64_t kAddress = 0x7f12'3456'0000;

struct Method {
  std::string_view name;
  void (*call)(List*, UINT);
};

constexpr Method kMethods[] = {
    {"DrawInstanced", [](List* list, UINT n) { list->DrawInstanced(3 * n, 1, n, 0); }},
    {"DrawIndexedInstanced",
     [](List* list, UINT n) { list->DrawIndexedInstanced(3 * n, 1, n, 0, 0); }},
    {"SetGraphicsRoot32BitConstant",
     [](List* list, UINT n) { list->SetGraphicsRoot32BitConstant(0, n, 0); }},
    {"SetGraphicsRoot32BitConstants",
     [](List* list, UINT) { list->SetGraphicsRoot32BitConstants(0, 4, kConstants, 0); }},
    {"SetGraphicsRootConstantBufferView",
     [](List* list, UINT n) { list->SetGraphicsRootConstantBufferView(1, kAddress + n * 256); }},
    {"SetGraphicsRootDescriptorTable",
     [](List* list, UINT n) { list->SetGraphicsRootDescriptorTable(2, {kAddress + n * 32}); }},
};

}  // namespace

// scripts/bench/instruction_rows.py gives callgrind this name.
extern "C" [[gnu::noipa]] void count_these(const Method& method, List* list) {
  for (UINT number = 0; number < kCalls; ++number) method.call(list, number);
}

namespace {

void record(ID3D12Device* device, const Method& method, std::string_view way) {
  constexpr auto kType = D3D12_COMMAND_LIST_TYPE_DIRECT;
  fp::Com<ID3D12CommandAllocator> allocator;
  fp::Com<List> list;
  fp::check(device->CreateCommandAllocator(kType, allocator.iid(), allocator.out()),
            "an allocator");
  fp::check(device->CreateCommandList(0, kType, allocator.get(), nullptr, list.iid(), list.out()),
            "a list");
  // A game records a list again and again, so its first recording is not the one to count.
  for (UINT number = 0; number < kCalls; ++number) method.call(list.get(), number);
  list->Close();
  list->Reset(allocator.get(), nullptr);
  count_these(method, list.get());
  list->Close();
  std::cout << method.name << ' ' << way << ' ' << kCalls << '\n';
}

}  // namespace

int main() try {
  ID3D12Device* const bare = fp::bench::make_null_device();
  bare->AddRef();
  void* wrapped = bare;
  fp::check(fp::intercept::wrap_device(__uuidof(ID3D12Device), &wrapped, "Null"), "wrapping");
  if (wrapped == bare) fp::runtime_failed("the device got no wrapper");
  for (const Method& method : kMethods) {
    record(bare, method, "bare");
    record(static_cast<ID3D12Device*>(wrapped), method, "wrapped");
  }
} catch (const std::exception& error) {
  std::cerr << "calls: " << error.what() << '\n';
  return 1;
}
