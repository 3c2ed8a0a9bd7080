// A program that tests/system/test_live.py steps through while it changes the rules. For each
// letter on standard input it runs one list, and prints what that left:
//
//   s  the list that was recorded at the start
//   c  the same, in a capture
//   n  a new list with new pipelines, which it then releases
#include <cstdio>

#include "kit.h"

namespace scenes {
namespace {

class Stepper {
 public:
  explicit Stepper(Kit& kit) : kit_(kit) {}

  List& record() {
    List& list = kit_.list();
    list->CopyBufferRegion(words_.get(), 0, zeroes_.get(), 0, 16);
    list.barrier(words_, kCopyTo, kUav);
    add_up(list);
    paint(list);
    list.barrier(words_, kUav, kCopyFrom);
    list->CopyBufferRegion(results_.get(), 0, words_.get(), 0, 4);
    return list;
  }

  void print_results() const {
    struct {
      uint32_t word, unused;
      uint64_t samples;
      D3D12_QUERY_DATA_PIPELINE_STATISTICS statistics;
    } found{};
    std::memcpy(&found, mapped_bytes(results_).data(), sizeof found);
    const auto texel = [&](const Target& target) {
      return unsigned{kit_.read(target.resource, kTarget)[0]};
    };
    std::printf("ran %u %u %u %u %u\n", found.word, texel(left_), texel(right_),
                static_cast<unsigned>(found.samples),
                static_cast<unsigned>(found.statistics.PSInvocations));
    std::fflush(stdout);
  }

 private:
  static void label(const List& list, const std::string& name) {
    constexpr UINT kAnsi = 1;
    list->BeginEvent(kAnsi, name.c_str(), name.size() + 1);
  }

  // 5 + 100 + 7 + 100. The root views are set only once.
  void add_up(const List& list) const {
    list->SetComputeRootConstantBufferView(kConstants, address(hundred_));
    label(list, "Add five");
    list.dispatch(shaders::scenes_add, words_, 5);
    list->EndEvent();
    list.dispatch(shaders::scenes_add_constant, {});
    list->SetPipelineState(kit_.compute(shaders::scenes_add));
    list->SetComputeRoot32BitConstant(kArguments, 7, 0);
    list->ExecuteIndirect(indirect_.get(), 1, commands_.get(), 0, nullptr, 0);
    list.uav_barrier();
    list.dispatch(shaders::scenes_add_constant, {});
  }

  // Two draws share one call that sets their pipeline. The program's queries are around the second.
  void paint(const List& list) const {
    const float one[] = {1, 1, 1, 1};
    for (const Target* each : {&left_, &right_})
      list->ClearRenderTargetView(each->view, one, 0, nullptr);
    label(list, "Left");
    list.bind(left_);
    list.paint(7);
    list->EndEvent();
    list.bind(right_);
    list->SetGraphicsRoot32BitConstant(kArguments, 9, 0);
    list->BeginQuery(samples_.get(), D3D12_QUERY_TYPE_OCCLUSION, 0);
    list->BeginQuery(statistics_.get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, 0);
    list->DrawInstanced(3, 1, 0, 0);
    list->EndQuery(statistics_.get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, 0);
    list->EndQuery(samples_.get(), D3D12_QUERY_TYPE_OCCLUSION, 0);
    list->ResolveQueryData(samples_.get(), D3D12_QUERY_TYPE_OCCLUSION, 0, 1, results_.get(), 8);
    list->ResolveQueryData(statistics_.get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, 0, 1,
                           results_.get(), 16);
  }

  Kit& kit_;
  const Resource words_ = kit_.buffer("words");
  const Resource zeroes_ = kit_.upload(Words(4));
  const Resource hundred_ = kit_.upload(Words(64, 100));
  const Resource commands_ = kit_.upload({1, 1, 1});
  const Resource results_ =
      kit_.make("results", buffer_desc(256), kCopyTo, D3D12_HEAP_TYPE_READBACK);
  const Target left_ = kit_.target("left");
  const Target right_ = kit_.target("right");
  const Com<ID3D12CommandSignature> indirect_ =
      kit_.command_signature({{D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH}}, 12);
  const Com<ID3D12QueryHeap> samples_ = kit_.query_heap(D3D12_QUERY_HEAP_TYPE_OCCLUSION);
  const Com<ID3D12QueryHeap> statistics_ =
      kit_.query_heap(D3D12_QUERY_HEAP_TYPE_PIPELINE_STATISTICS);
};

SCENE(stepped) {
  Stepper stepper(kit);
  List& first = stepper.record();
  const auto first_pipelines = std::exchange(kit.pipelines, {});
  for (int letter = 0; (letter = std::getchar()) != EOF; kit.pipelines.clear()) {
    if (letter != 's' && letter != 'c' && letter != 'n') continue;
    if (letter == 'c') Kit::begin();
    kit.run(letter == 'n' ? stepper.record() : first);
    if (letter == 'c') kit.end();
    stepper.print_results();
  }
}

}  // namespace
}  // namespace scenes
