// Calls whose addresses lie in buffers: indirect commands, acceleration structures and shader
// tables.
#include <gtest/gtest.h>

#include <cstring>
#include <expected>

#include "d3d12/api/calls.h"
#include "d3d12/plan/planned.h"
#include "d3d12/shader/library.h"
#include "plan/test_frame.h"

namespace fp {
namespace {

using namespace api::list;
using api::pointer_for;
using Regions = std::vector<Region>;
using Numbers = std::vector<uint32_t>;
using Addresses = std::vector<uint64_t>;

constexpr auto kIndirect = D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT;
constexpr uint32_t kStride = 24;
constexpr Identifier kRays{{1, 2, 3, 4}}, kGraph{{5, 6, 7, 8}};

class Addressed : public testing::Test, protected TestFrame {
 protected:
  Addressed() {
    read = [&](const Copy& copy) { return bytes_in(copy.region); };
    const D3D12_INDIRECT_ARGUMENT_DESC arguments[] = {
        {D3D12_INDIRECT_ARGUMENT_TYPE_UNORDERED_ACCESS_VIEW},
        {D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH}};
    indirect = read_command_signature({kStride, 2, arguments});
    use_shader({{kUavs, 0, 0}});
  }

  void put(ObjectId into, uint64_t offset, const auto& value) {
    memory[into].resize(1024);
    std::memcpy(&memory[into][offset], &value, sizeof value);
  }

  uint32_t execute(uint32_t most, ObjectId count = ObjectId::None) {
    call(ExecuteIndirect{pointer_for<ID3D12CommandSignature>(ObjectId{3}), most,
                         pointer_for<ID3D12Resource>(records), 0,
                         pointer_for<ID3D12Resource>(count)});
    return last_call();
  }

  void write_records() {
    dispatch(records);
    barrier(records, kUav, kIndirect);
  }

  ObjectId structures() {
    return add({D3D12_RESOURCE_DIMENSION_BUFFER, 0, 1024, 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0}},
               D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE);
  }

  // Its one export has a local constant, and then a local root UAV at u0 in space 1.
  void use_state_object(Export only) {
    Exports exports{{std::move(only)},
                    {{{{D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, {}, {}, 1},
                       {D3D12_ROOT_PARAMETER_TYPE_UAV, {}, {{kUavs, 1, 0}}}},
                      D3D12_ROOT_SIGNATURE_FLAG_LOCAL_ROOT_SIGNATURE}}};
    pipelines[kStateObject] = {
        {std::make_shared<PipelineShader>(Hash{}, ShaderInfo{Stage::Library, {{kUavs, 1, 0}}})},
        false,
        std::make_shared<Exports>(std::move(exports))};
    call(SetPipelineState1{pointer_for<ID3D12StateObject>(kStateObject)});
  }

  Regions copied(CopyKind kind) const {
    Regions all;
    for (const Copy& copy : plan.copies) {
      if (copy.kind == kind) all.push_back(copy.region);
    }
    return all;
  }

  void finish() {
    last = submit();
    for (const Planned& part : parts) plan.append(part.plan);
    plan.append(last.plan);
    for (const StructureUse& each : last.structures) {
      (each.use.writes ? made : brought).push_back(each.address);
      if (unbuilt && !each.use.writes) leave_out(each, *unbuilt, plan);
    }
  }

  static constexpr ObjectId kStateObject{50};
  const ObjectId records = buffer(), first = buffer(), second = buffer();
  std::map<ObjectId, Bytes> memory;

  Planned last;
  Plan plan;
  Addresses brought, made;
  std::optional<std::string> unbuilt;

 private:
  ObjectId program_owner(const Identifier& program) override {
    return program == kGraph ? kStateObject : ObjectId::None;
  }
  Bytes bytes_in(const Region& region) {
    memory[region.resource].resize(1024);
    const ByteView bytes = ByteView(memory[region.resource]).subspan(region.first, region.count);
    return Bytes(bytes.begin(), bytes.end());
  }
};

TEST_F(Addressed, OnlyTheCommandsThatRunBringTheirBuffers) {
  const ObjectId count = buffer();
  put(count, 0, 1U);
  put(records, 0, address(first) + 16);
  put(records, kStride, address(second));
  const uint32_t number = execute(2, count);
  finish();
  EXPECT_EQ(copied(CopyKind::Input), (Regions{{count, 0, 0, 4}, {records, 0, 0, 2 * kStride}}));
  EXPECT_EQ(copied(CopyKind::Output), (Regions{{first, 0, 16, 1008}}));
  EXPECT_EQ(std::pair(plan.copies[0].after, plan.copies[0].reader), std::pair(number - 1, number));
  EXPECT_FALSE(last.uses.contains(second));
  EXPECT_TRUE(plan.splits.empty() && plan.gaps.empty());
}

TEST_F(Addressed, RecordsThatAShaderWroteAreReadBehindASplit) {
  put(records, 0, address(first));
  write_records();
  const uint32_t number = execute(1);
  execute(1);
  finish();
  ASSERT_EQ(plan.splits.size(), 1U);
  EXPECT_EQ(plan.splits[0].after, number - 1);
  EXPECT_EQ(plan.splits[0].restored, (std::vector<RestoredState>{{records, 0, kIndirect}}));
  EXPECT_EQ(plan.copies.at(plan.splits[0].copy).kind, CopyKind::Input);
  EXPECT_FALSE(parts.at(0).uses.contains(first));
  EXPECT_TRUE(last.uses.at(first).at_split);
}

TEST_F(Addressed, RecordsThatAreWrittenInAQueryAreRead) {
  put(records, 0, address(first));
  call(BeginQuery{});
  write_records();
  const uint32_t number = execute(1);
  call(EndQuery{});
  finish();
  ASSERT_EQ(plan.splits.size(), 2U);
  EXPECT_EQ(std::pair(plan.splits[0].after, plan.splits[1].after),
            std::pair(number - 1, number + 1));
  EXPECT_TRUE(plan.gaps.empty() && plan.unreplayable.empty());
}

TEST_F(Addressed, TheSplitGoesBeforeARenderPassWhoseOwnWritesDoNotCount) {
  put(records, 0, address(first));
  dispatch(records);
  const uint32_t before = last_call();
  call(BeginRenderPass{});
  dispatch(records, 512);
  dispatch(records);
  execute(1);
  call(EndRenderPass{});
  finish();
  ASSERT_EQ(plan.splits.size(), 1U);
  EXPECT_EQ(plan.splits[0].after, before);
  EXPECT_TRUE(plan.unreplayable.empty());
}

TEST_F(Addressed, RecordsThatAreWrittenInASplitBarrierOfEitherKindAreRead) {
  for (const bool enhanced : {false, true}) {
    const ObjectId image = texture(kCommon);
    const auto half = [&](bool begins) {
      if (!enhanced)
        return barrier(
            image, kCommon, kTarget, kAll,
            begins ? D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY : D3D12_RESOURCE_BARRIER_FLAG_END_ONLY);
      const D3D12_TEXTURE_BARRIER change{
          .SyncBefore = begins ? D3D12_BARRIER_SYNC_ALL : D3D12_BARRIER_SYNC_SPLIT,
          .SyncAfter = begins ? D3D12_BARRIER_SYNC_SPLIT : D3D12_BARRIER_SYNC_ALL,
          .LayoutAfter = D3D12_BARRIER_LAYOUT_RENDER_TARGET,
          .pResource = pointer_for<ID3D12Resource>(image),
          .Subresources = {kAll}};
      const D3D12_BARRIER_GROUP group{
          .Type = D3D12_BARRIER_TYPE_TEXTURE, .NumBarriers = 1, .pTextureBarriers = &change};
      call(Barrier{1, &group});
    };
    plan = {};
    parts.clear();
    use_shader({{kUavs, 0, 0}});
    put(records, 0, address(first));
    half(true);
    write_records();
    const uint32_t before = last_call();
    execute(1);
    half(false);
    finish();
    ASSERT_EQ(plan.splits.size(), 1U) << enhanced;
    EXPECT_EQ(plan.splits[0].after, before);
    EXPECT_TRUE(plan.gaps.empty() && plan.unreplayable.empty());
  }
}

TEST_F(Addressed, PlanningChangesNoObject) {
  const ObjectId image = texture(kTarget);
  keeps_states = false;
  barrier(image, kTarget, kRead);
  write_records();
  execute(1);
  finish();
  EXPECT_EQ(resource(image)->state.subresources[0].state, kTarget);
  ASSERT_EQ(last.states.size(), 1U);  // The buffer has decayed to what it was.
  swap_states(last.states, *this);
  EXPECT_EQ(resource(image)->state.subresources[0].state, kRead);
}

TEST_F(Addressed, RecordsThatARenderPassWritesAndReadsAreAGap) {
  call(BeginRenderPass{});
  write_records();
  const uint32_t number = execute(1);
  call(EndRenderPass{});
  finish();
  EXPECT_EQ(plan.unreplayable, Numbers{number});
  EXPECT_EQ(plan.gaps.at(0).kind, GapKind::Unsupported);
}

TEST_F(Addressed, AnAddressInNoBufferIsAGap) {
  put(records, 0, uint64_t{12345});
  execute(1);
  finish();
  EXPECT_EQ(plan.gaps.at(0).kind, GapKind::Unsupported);
}

TEST_F(Addressed, APassGoesOnAcrossASplit) {
  const ObjectId target = texture(kTarget);
  bind({view(DescriptorKind::Rtv, target)});
  draw();
  write_records();
  const uint32_t number = execute(1);
  finish();
  const auto copy = std::ranges::find(plan.copies, CopyKind::Target, &Copy::kind);
  ASSERT_NE(copy, plan.copies.end());
  EXPECT_EQ(copy->after, number - 1);
  EXPECT_TRUE(std::ranges::is_sorted(plan.copies, {}, &Copy::after));
}

TEST_F(Addressed, ATopLevelBringsWhatItsPointersLeadTo) {
  const uint64_t pool = address(structures());
  constexpr uint64_t kField = offsetof(D3D12_RAYTRACING_INSTANCE_DESC, AccelerationStructure);
  put(records, 0, std::array{address(second) + 64, address(first)});
  put(first, kField, pool);
  put(second, 64 + kField, pool + 256);
  D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_DESC desc{.DestAccelerationStructureData =
                                                              pool + 512};
  desc.Inputs = {.NumDescs = 2,
                 .DescsLayout = D3D12_ELEMENTS_LAYOUT_ARRAY_OF_POINTERS,
                 .InstanceDescs = address(records)};
  call(BuildRaytracingAccelerationStructure{&desc});
  finish();
  EXPECT_EQ(brought, (Addresses{pool, pool + 256}));
  EXPECT_EQ(made, Addresses{pool + 512});
  EXPECT_EQ(copied(CopyKind::Input), (Regions{{records, 0, 0, 16}}));
  EXPECT_EQ(last.uses.size(), 3U);  // The structures' own bytes are never copied.
}

TEST_F(Addressed, ACopyOfAStructureThatWasNeverBuiltIsLeftOut) {
  const uint64_t pool = address(structures());
  unbuilt = "";
  call(CopyRaytracingAccelerationStructure{pool + 256, pool});
  const uint32_t number = last_call();
  finish();
  EXPECT_EQ(plan.unreplayable, Numbers{number});
  EXPECT_EQ(plan.gaps.at(0).kind, GapKind::Unsupported);
}

TEST_F(Addressed, LocalArgumentsCountOnlyInRecordsThatNameAnExport) {
  use_state_object({u"rays", Export::Kind::Identified, 0, {}, kRays});
  put(records, 0, kRays);
  put(records, 40, address(first));  // The address is aligned behind the constant.
  put(records, 64, kGraph);
  put(records, 104, address(second));
  const D3D12_DISPATCH_RAYS_DESC desc{.HitGroupTable = {address(records), 128, 64}};
  call(DispatchRays{&desc});
  finish();
  EXPECT_EQ(copied(CopyKind::Input), (Regions{{records, 0, 0, 128}}));
  EXPECT_EQ(copied(CopyKind::Output), (Regions{{first, 0, 0, 1024}}));
  EXPECT_EQ(plan.records.size(), 1U);
}

TEST_F(Addressed, AGraphReachesItsRecordsAndItsNodesArguments) {
  const ObjectId backing = buffer();
  use_state_object(
      {u"graph", Export::Kind::WorkGraph, kNoSignature, {}, kGraph, {kNoSignature, 0}});
  D3D12_SET_PROGRAM_DESC program{.Type = D3D12_PROGRAM_TYPE_WORK_GRAPH};
  program.WorkGraph = {
      {{5, 6, 7, 8}}, {}, {address(backing), 1024}, {address(records) + 64, 32, 16}};
  call(SetProgram{&program});
  put(records, 0, D3D12_NODE_GPU_INPUT{0, 3, {address(second), 8}});
  put(records, 64 + 16 + 8, address(first));
  const D3D12_DISPATCH_GRAPH_DESC desc{.Mode = D3D12_DISPATCH_MODE_NODE_GPU_INPUT,
                                       .NodeGPUInput = address(records)};
  call(DispatchGraph{&desc});
  finish();
  EXPECT_EQ(copied(CopyKind::Output), (Regions{{first, 0, 0, 1024}}));
  EXPECT_EQ(last.uses.at(second).parts.ranges(), (std::vector<Range>{{0, 24}}));
  EXPECT_EQ(last.scribbled, std::set{backing});
}

}  // namespace
}  // namespace fp
