#include <gmock/gmock.h>

#include "backend/saved_capture.h"
#include "d3d12/check/call_check.h"

namespace fp {
namespace {

std::vector<Finding> findings_without(int64_t event, const CheckFilter& filter = {}) {
  const FrameFile file = chain_capture();
  FileSteps stored(file);
  WithoutEvent source(stored, event);
  Findings findings;
  check_calls(source, false, filter, findings);
  return findings.sorted();
}

TEST(Checks, FindNothingInASoundFrame) { EXPECT_THAT(findings_without(0), testing::IsEmpty()); }

TEST(Checks, NameBothDispatchesAroundAMissingBarrier) {
  for (const auto& [barrier, earlier, later] : {std::tuple(14, 13, 18), std::tuple(19, 18, 27)}) {
    const std::vector<Finding> found = findings_without(barrier);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(
        std::tuple(found[0].kind, found[0].earlier.event, found[0].at.event, found[0].resource),
        std::tuple(FindingKind::MissingUavBarrier, earlier, later, ObjectId{8}));
  }
}

TEST(Checks, NeedNoBarrierAtTheEndOfASubmission) {
  EXPECT_THAT(findings_without(28), testing::IsEmpty());
}

TEST(Checks, LeaveOutTheShadersThatTheFilterDoes) {
  CheckFilter filter;
  filter.add_shaders("00000000");
  EXPECT_THAT(findings_without(14, filter), testing::IsEmpty());
}

TEST(Checks, SeeEveryTransitionThatIsTakenOut) {
  const FrameFile file = saved_capture("format-1/random_frame.frame");
  Statement row = file.prepare(
      "SELECT DISTINCT event FROM barriers b WHERE state_after = 'RENDER_TARGET' AND EXISTS"
      " (SELECT 1 FROM barriers WHERE resource = b.resource AND event > b.event AND state_before = "
      "'RENDER_TARGET') LIMIT 5");
  int taken_out = 0;
  for (; row.step(); ++taken_out) {
    FileSteps stored(file);
    WithoutEvent source(stored, row.integer(0));
    Findings findings;
    check_calls(source, false, {}, findings);
    EXPECT_THAT(findings.sorted(),
                testing::Contains(testing::Field(
                    &Finding::kind,
                    testing::AnyOf(FindingKind::WrongStateAtUse, FindingKind::WrongStateBefore))))
        << row.integer(0);
  }
  EXPECT_GT(taken_out, 0);
}

}  // namespace

}  // namespace fp
