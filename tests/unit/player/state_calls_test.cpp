#include "d3d12/player/state_calls.h"

#include <gtest/gtest.h>

#include <random>

#include "d3d12/api/calls.h"
#include "d3d12/interpret/interpreter.h"

namespace fp {
namespace {

using namespace api::list;

auto values_in(const ListState& state) {
  std::vector<uint64_t> values{std::to_underlying(state.graphics.signature.value),
                               state.stencil_reference};
  for (const RootArgument& each : state.graphics.arguments)
    values.insert(values.end(), {each.parameter, each.value});
  return values;
}

TEST(StateCalls, StayFewAndGiveTheSameStateWithNoArgumentBeforeItsSignature) {
  std::mt19937 random(1);
  ByteWriter tape;
  api::encode(tape, OMSetStencilRef{7});
  for (uint32_t step = 0; step < 3000; ++step) {
    if (step % 700 == 0)
      api::encode(tape, SetGraphicsRootSignature{
                            api::pointer_for<ID3D12RootSignature>(ObjectId{step + 1})});
    const UINT parameter = step % 700 == 0 ? 9 : random() % 4;
    api::encode(tape, SetGraphicsRoot32BitConstant{parameter, step / 700 * 700 + 1, step % 3});
  }
  StateCalls kept;
  interpret(std::array{TapedList{tape.view()}}, no_objects(), [&](const Action& action) {
    kept.see(action);
    ASSERT_LT(kept.all().size(), 300U);
    if (action.number % 50 != 0) return;
    ByteWriter again;
    for (const StateCalls::Call& call : kept.all()) again.put_bytes(call.encoded);
    std::vector<uint64_t> values;
    interpret(std::array{TapedList{again.view()}}, no_objects(), [&](const Action& each) {
      const RootState& root = each.state.graphics;
      for (const RootArgument& argument : root.arguments)
        ASSERT_EQ(ObjectId{argument.value}, root.signature.value);
      values = values_in(each.state);
    });
    ASSERT_EQ(values, values_in(action.state));
  });
}

}  // namespace
}  // namespace fp
