// Work during which each call of the tool's fails in turn, on the runtime in tests/faulty.
#include <array>
#include <cstdlib>

#include "kit.h"

namespace scenes {
namespace {

constexpr size_t kLargeWords = 65536;
constexpr uint32_t kRounds = 5;

// Two lists that a budget of 1 MiB cuts several times, once under a predicate.
struct CutWork {
  explicit CutWork(Kit& kit)
      : large(kit.buffer("large", Words(kLargeWords))),
        predicate(kit.buffer("predicate", {1, 0, 0, 0})),
        colour(kit.target("colour")),
        depth(kit.depth_stencil("depth", 4)),
        result(kit.make("result", buffer_desc(16), kCopyTo, D3D12_HEAP_TYPE_READBACK)),
        lists{&kit.list(), &kit.list()} {
    for (List* list : lists) {
      list->bind(colour);
      if (list == lists[0]) list->barrier(large, kCommon, kUav);
      if (list == lists[1])
        (*list)->SetPredication(predicate.get(), 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
      for (uint32_t round = 1; round <= kRounds; ++round) {
        list->dispatch(shaders::scenes_add, large, round);
        list->paint(round);
      }
    }
    List& last = *lists[1];
    last->SetPredication(predicate.get(), 0, D3D12_PREDICATION_OP_NOT_EQUAL_ZERO);
    last.dispatch(shaders::scenes_add, large, 1000);
    last->SetPredication(nullptr, 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
    last->ClearDepthStencilView(depth.view, D3D12_CLEAR_FLAG_DEPTH, 0, 0, 0, nullptr);
    last.barrier(large, kUav, kCopyFrom);
    last->CopyBufferRegion(result.get(), 0, large.get(), 0, 16);
    for (List* list : lists) list->close();
  }

  // Each run adds to the last, so that work which ran twice shows too.
  void require_runs(Kit& kit, uint32_t runs) const {
    require_same(mapped_bytes(result), filled(runs * kRounds * (kRounds + 1), 4));
    require_same(kit.read(colour.resource, kTarget), filled(kRounds, kTexels));
  }

  Resource large, predicate;
  Target colour, depth;
  Resource result;
  std::vector<List*> lists;
};

// Whether a call failed.
bool stop_countdown() {
  std::array<char, 16> digits{};
  GetEnvironmentVariableA("FAULT_COUNTDOWN", digits.data(), digits.size());
  SetEnvironmentVariableA("FAULT_COUNTDOWN", nullptr);
  return std::atoi(digits.data()) <= 0;
}

// With the seed 1 the work waits for a fence, so that the tool holds it and must record it again.
SCENE(each_call_fails_in_turn) {
  const CutWork work(kit);
  const Com<ID3D12Fence> gate = kit.make_fence();
  uint32_t call = 0;
  for (bool failed = true; failed;) {
    const std::string countdown = std::to_string(++call);
    Kit::begin();
    if (seed() == 1) ok(kit.queue->Wait(gate.get(), call));
    SetEnvironmentVariableA("FAULT_COUNTDOWN", countdown.c_str());
    kit.submit(work.lists);
    ok(gate->Signal(call));
    failed = stop_countdown();
    kit.end();
    work.require_runs(kit, call);
  }
  report("calls", call - 1);
}

}  // namespace
}  // namespace scenes
