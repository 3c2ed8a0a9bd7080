#include <gtest/gtest.h>

#include "d3d12/api/calls.h"
#include "d3d12/plan/plan.h"
#include "plan/test_frame.h"

namespace fp {
namespace {

class TransferCheckpoints : public testing::Test, protected TestFrame {
 protected:
  // Each takes 1 MiB.
  ObjectId large_target() {
    D3D12_RESOURCE_DESC desc = resource(texture(kTarget))->info.desc;
    desc.Width = desc.Height = 512;
    return add(desc, kTarget);
  }
};

TEST_F(TransferCheckpoints, FollowEachCall) {
  const ObjectId image = texture(kTarget);
  std::vector<uint32_t> calls;
  for (int each = 0; each < 3; ++each) {
    clear(image);
    calls.push_back(last_call());
  }
  const Plan plan = submit().plan;
  ASSERT_EQ(plan.copies.size(), calls.size());
  for (size_t i = 0; i < calls.size(); ++i) {
    const Copy& copy = plan.copies[i];
    EXPECT_EQ(std::tuple(copy.kind, copy.after, copy.deferred),
              std::tuple(CopyKind::Transfer, calls[i], false));
  }
}

TEST_F(TransferCheckpoints, ALongRunOnOneImageSharesItsLast) {
  const ObjectId atlas = large_target();
  for (int each = 0; each < 1000; ++each) clear(atlas);
  const uint32_t last = last_call();
  const Plan plan = submit().plan;
  EXPECT_LE(plan.copies.size(), 5U);
  EXPECT_EQ(std::pair(plan.copies.back().after, plan.copies.back().deferred),
            std::pair(last, true));
}

TEST_F(TransferCheckpoints, RepeatedCopiesOfALargeBufferShareTheLast) {
  auto* to = api::pointer_for<ID3D12Resource>(buffer(8 * kMiB));
  auto* from = api::pointer_for<ID3D12Resource>(buffer(8 * kMiB));
  for (int each = 0; each < 100; ++each) call(api::list::CopyResource{to, from});
  const uint32_t last = last_call();
  const Plan plan = submit().plan;
  ASSERT_EQ(plan.copies.size(), 1);
  EXPECT_EQ(std::pair(plan.copies[0].after, plan.copies[0].deferred), std::pair(last, true));
}

TEST_F(TransferCheckpoints, ARunEndsWhereAShaderMayReadIt) {
  const ObjectId atlas = large_target();
  for (int each = 0; each < 10; ++each) clear(atlas);
  const uint32_t read_here = last_call();
  use_shader({});
  dispatch();
  clear(atlas);
  EXPECT_TRUE(std::ranges::contains(submit().plan.copies, read_here, &Copy::after));
}

}  // namespace
}  // namespace fp
