#include "d3d12/interpret/needed_calls.h"

#include <gmock/gmock.h>

#include "d3d12/api/calls.h"
#include "d3d12/interpret/interpreter.h"
#include "plan/test_frame.h"

namespace fp {
namespace {

TEST(NeededCalls, KeepTheHeapsAndTablesOfAProgram) {
  struct WithProgram : TestFrame {
    ObjectId program_owner(const Identifier&) override { return pipelines.begin()->first; }
  } frame;
  frame.use_shader({{kUavs, 0, 1}});
  frame.call(api::list::SetPipelineState{});
  const D3D12_SET_PROGRAM_DESC program{.Type = D3D12_PROGRAM_TYPE_GENERIC_PIPELINE,
                                       .GenericPipeline = {{{7}}}};
  frame.call(api::list::SetProgram{&program});
  frame.dispatch();

  Bindings bindings(frame);
  std::vector<std::string_view> names, needed;
  interpret(frame.lists(), frame, [&](const Action& action) {
    names.push_back(api::call_name(action.call.id));
    if (!action.runs_shaders()) return;
    for (const uint32_t call : calls_needed(action, bindings)) needed.push_back(names.at(call));
  });
  EXPECT_THAT(needed, testing::ElementsAre("SetDescriptorHeaps", "SetComputeRootSignature",
                                           "SetComputeRootDescriptorTable", "SetProgram"));
}

}  // namespace

}  // namespace fp
