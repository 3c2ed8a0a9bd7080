// Work graphs. vkd3d-proton has them with VKD3D_CONFIG=enable_experimental_features. On NVIDIA, add
// force_raw_va_cbv, or it refuses these.
#include "shaders/work_graphs.h"

#include <algorithm>

#include "state_objects.h"

namespace scenes {
namespace {

// dxguids.h lacks these.
constexpr GUID kList10{
    0x7013c015, 0xd161, 0x4b63, {0xa0, 0x8c, 0x23, 0x85, 0x52, 0xdd, 0x8a, 0xcc}};
constexpr GUID kProperties1{
    0x460caac7, 0x1d24, 0x446a, {0xa1, 0x84, 0xca, 0x67, 0xdb, 0x49, 0x41, 0x38}};
constexpr GUID kGraphProperties{
    0x065acf71, 0xf863, 0x4b89, {0x82, 0xf4, 0x02, 0xe4, 0xd5, 0x88, 0x67, 0x57}};

template <class Interface>
Com<Interface> ask_for(IUnknown* object, const GUID& iid) {
  Com<Interface> found;
  ok(object->QueryInterface(iid, found.out()));
  return found;
}

auto graph_list(const List& list) {
  return ask_for<ID3D12GraphicsCommandList10>(list.list.get(), kList10);
}

// Two records, each a slot and a value. The graph adds the value there and to the next slot.
Words two_items() { return {0, 10, 1, 5}; }
constexpr uint32_t kItemSize = 8;

// The node `spread`, and after it the shader `last`.
struct Graph {
  Graph(Kit& kit, const char* last, const std::vector<D3D12_ROOT_PARAMETER>& local = {}) {
    const auto has =
        kit.features<D3D12_FEATURE_DATA_D3D12_OPTIONS21>(D3D12_FEATURE_D3D12_OPTIONS21);
    if (has.WorkGraphsTier < D3D12_WORK_GRAPHS_TIER_1_0) skip("this runtime has no work graphs");
    Subobjects parts(kit);
    parts.library(shaders::work_graphs_library, {"spread", last});
    if (!local.empty()) parts.local_signature(local);  // vkd3d-proton takes no association here.
    parts.add(
        D3D12_STATE_SUBOBJECT_TYPE_WORK_GRAPH,
        D3D12_WORK_GRAPH_DESC{wide("graph"), D3D12_WORK_GRAPH_FLAG_INCLUDE_ALL_AVAILABLE_NODES});
    object = parts.make(D3D12_STATE_OBJECT_TYPE_EXECUTABLE);
    D3D12_WORK_GRAPH_MEMORY_REQUIREMENTS needs{};
    ask_for<ID3D12WorkGraphProperties>(object.get(), kGraphProperties)
        ->GetWorkGraphMemoryRequirements(0, &needs);
    size = std::max(needs.MinSizeInBytes, UINT64{256});
    backing =
        kit.make("backing", buffer_desc(size, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kCommon);
  }

  void bind(const List& list, const Resource& words, D3D12_SET_WORK_GRAPH_FLAGS flags,
            const D3D12_GPU_VIRTUAL_ADDRESS_RANGE_AND_STRIDE& local = {}) const {
    D3D12_SET_PROGRAM_DESC program{.Type = D3D12_PROGRAM_TYPE_WORK_GRAPH,
                                   .WorkGraph = {{}, flags, {address(backing), size}, local}};
    ask_for<ID3D12StateObjectProperties1>(object.get(), kProperties1)
        ->GetProgramIdentifier(&program.WorkGraph.ProgramIdentifier, wide("graph"));
    graph_list(list)->SetProgram(&program);
    list->SetComputeRootUnorderedAccessView(kWords, address(words));
  }

  StateObject object;
  uint64_t size = 0;
  Resource backing;
};

void dispatch_from_cpu(const List& list) {
  const Words items = two_items();
  const D3D12_DISPATCH_GRAPH_DESC desc{.Mode = D3D12_DISPATCH_MODE_NODE_CPU_INPUT,
                                       .NodeCPUInput = {0, 2, items.data(), kItemSize}};
  graph_list(list)->DispatchGraph(&desc);
}

// Its backing memory is initialised before the frame only.
SCENE(graph_with_cpu_input) {
  const Graph graph(kit, "sum");
  const Resource words = kit.buffer("words");
  List& before = kit.list();
  graph.bind(before, words, D3D12_SET_WORK_GRAPH_FLAG_INITIALIZE);
  dispatch_from_cpu(before);
  kit.run(before);

  Kit::begin();
  List& list = kit.list();
  graph.bind(list, words, D3D12_SET_WORK_GRAPH_FLAG_NONE);
  dispatch_from_cpu(list);
  kit.run(list);
  kit.end();
  const Bytes sums = bytes_of({20, 30, 10, 0});
  expect({"output", "words", sums});
  require_same(kit.read(words, kCommon), sums);
}

// Only the input names "items", and only the table names "source" and "marks".
SCENE(graph_with_gpu_input_and_local_arguments) {
  const Graph graph(kit, "weigh", {kLocalConstant, kLocalSource, kLocalUavTable});
  const Resource words = kit.buffer("words");
  const Resource marks = kit.buffer("marks");
  const Resource source = kit.buffer("source", {0, 0, 0, 0, 1000});
  const Resource items = kit.buffer("items", two_items());
  const Words header = words_of(D3D12_NODE_GPU_INPUT{0, 2, {address(items), kItemSize}});
  const Resource input = kit.buffer("input", header);
  const Slot slot = kit.views.at(9);
  kit.words_uav(slot, marks);
  constexpr uint64_t kStride = 32;
  const Words arguments = words_of(Words(8), 3, 0, address(source) + 16, slot.gpu, 0, 0);
  const Resource table = kit.buffer("table", arguments);

  Kit::begin();
  List& list = kit.list();
  graph.bind(list, words, D3D12_SET_WORK_GRAPH_FLAG_INITIALIZE,
             {address(table), 2 * kStride, kStride});
  const D3D12_DISPATCH_GRAPH_DESC desc{.Mode = D3D12_DISPATCH_MODE_NODE_GPU_INPUT,
                                       .NodeGPUInput = address(input)};
  graph_list(list)->DispatchGraph(&desc);
  kit.run(list);
  kit.end();
  const Bytes sums = bytes_of({1030, 2045, 1015, 0});
  expect({"input", "input", bytes_of(header)});
  expect({"input", "table", bytes_of(arguments)});
  expect({"output", "words", sums});
  expect({"output", "marks", bytes_of({4, 0, 0, 0})});
  require_same(kit.read(words, kCommon), sums);
  require_same(kit.read(marks, kCommon), bytes_of({4, 0, 0, 0}));
}

}  // namespace
}  // namespace scenes
