// The programs of tests/system/test_faults.py. With a seed of 1 they ask for a capture.
#include "kit.h"
#include "shaders/faults.h"

namespace scenes {
namespace {

struct Accumulator {
  explicit Accumulator(Kit& given) : kit(given) {
    kit.device->CreateUnorderedAccessView(image.get(), nullptr, nullptr, image_slot.cpu);
    kit.device->CreateUnorderedAccessView(counts.get(), nullptr, nullptr, counts_slot.cpu);
    kit.words_uav(unused_slot, words);
  }

  List& bound_list() const {
    List& list = kit.list();
    list->SetComputeRootDescriptorTable(kUavTable, image_slot.gpu);
    list->SetComputeRootDescriptorTable(kAnyTable, counts_slot.gpu);
    list->SetComputeRootConstantBufferView(kConstants, constants->GetGPUVirtualAddress());
    return list;
  }

  Kit& kit;
  D3D12_RESOURCE_DESC desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);
  Resource image = kit.texture("image", desc, kUav);
  Resource counts = kit.texture("counts", desc, kUav);
  Resource words = kit.buffer("words");
  Resource constants = kit.upload(Words(64, 1000));
  Slot image_slot = kit.views.next();
  Slot unused_slot = kit.views.next();
  Slot counts_slot = kit.views.next();
};

uint32_t first_word(const Bytes& bytes) { return *reinterpret_cast<const uint32_t*>(bytes.data()); }

// Four dispatches of one shader. The last is the one at which the faulty runtime fails.
SCENE(accumulates) {
  const Accumulator sums(kit);
  const Resource arguments = kit.buffer("arguments", {1, 1, 1, 0});
  const D3D12_INDIRECT_ARGUMENT_DESC dispatch{D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH};
  const D3D12_COMMAND_SIGNATURE_DESC desc{12, 1, &dispatch};
  Com<ID3D12CommandSignature> signature;
  ok(kit.device->CreateCommandSignature(&desc, nullptr, signature.iid(), signature.out()));

  if (seed() == 1) Kit::begin();
  List& first = sums.bound_list();
  first.dispatch(shaders::faults_accumulate, sums.words, 1);
  kit.submit({&first});

  List& list = sums.bound_list();
  list.barrier(sums.words, kCommon, kUav);
  list.dispatch(shaders::scenes_add, sums.words, 100);
  list.dispatch(shaders::faults_accumulate, {}, 2);
  list->SetComputeRoot32BitConstant(kArguments, 4, 0);
  list->ExecuteIndirect(signature.get(), 1, arguments.get(), 0, nullptr, 0);
  list.uav_barrier();
  list->SetComputeRoot32BitConstant(kArguments, 8, 0);
  list->Dispatch(1, 1, 2);
  list.barrier(sums.words, kUav, kCopyFrom);
  kit.run(list);
  if (FAILED(kit.device->GetDeviceRemovedReason())) {
    report("removed", 1);
    leave(0);
  }
  kit.end();

  report("counts", first_word(kit.read(sums.counts, kUav)));
  report("image", first_word(kit.read(sums.image, kUav)));
  report("words", first_word(kit.read(sums.words, kCommon)));
}

SCENE(waits_for_ever) {
  const Accumulator sums(kit);
  const Com<ID3D12Fence> never = kit.make_fence();
  if (seed() == 1) Kit::begin();
  List& before = sums.bound_list();
  before.dispatch(shaders::faults_accumulate, sums.words, 1);
  kit.submit({&before});
  ok(kit.queue->Wait(never.get(), 1));
  List& behind = sums.bound_list();
  behind.dispatch(shaders::faults_accumulate, sums.words, 2);
  kit.run(behind);
}

// Three dispatches as `accumulates` has them. Two lie inside a query and a split barrier.
SCENE(accumulates_in_open_scopes) {
  const Accumulator sums(kit);
  const Target colour = kit.target("colour");
  const Resource result = kit.buffer("result");
  const auto heap = kit.query_heap(D3D12_QUERY_HEAP_TYPE_OCCLUSION);
  List& list = sums.bound_list();
  list.bind(colour);
  list->BeginQuery(heap.get(), D3D12_QUERY_TYPE_OCCLUSION, 0);
  list.barrier(result, kCommon, kCopyTo, kAll, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  list.paint(1);
  list.dispatch(shaders::faults_accumulate, sums.words, 1);
  list.dispatch(shaders::scenes_add, sums.words, 100);
  list.paint(2);
  list.dispatch(shaders::faults_accumulate, {}, 2);
  list.paint(3);
  list.barrier(result, kCommon, kCopyTo, kAll, D3D12_RESOURCE_BARRIER_FLAG_END_ONLY);
  list->EndQuery(heap.get(), D3D12_QUERY_TYPE_OCCLUSION, 0);
  list->ResolveQueryData(heap.get(), D3D12_QUERY_TYPE_OCCLUSION, 0, 1, result.get(), 0);
  list.dispatch(shaders::faults_accumulate, {}, 4);
  kit.run(list);
  report("samples", first_word(kit.read(result, kCommon)));
}

}  // namespace
}  // namespace scenes
