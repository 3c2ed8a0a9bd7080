#include <gtest/gtest.h>

#include "d3d12/backend/backend.h"
#include "engine/backends.h"
#include "engine/verify.h"
#include "engine/worker.h"

namespace fp {
namespace {
TEST(Runtime, ACaptureTakenUnderWineReplaysOnLibvkd3d) {
  const char* const path = std::getenv("FRAMEPROOF_TEST_CAPTURE");
  if (!path) GTEST_SKIP() << "FRAMEPROOF_TEST_CAPTURE names no capture; `./dev test` takes one";
  const FrameFile file(path);
  ASSERT_TRUE(file.meta("runtime").contains("Wine"));

  // In this process, where the sanitizers see it.
  set_backends({&d3d12_backend()});
  const ScratchFolder folder;
  const Channel client(folder.path(), Channel::End::Client);
  Channel channel(folder.path(), Channel::End::Worker);
  JobSite site(channel, {"d3d12", {"libvkd3d.so.1", "llvmpipe"}});
  const Verification result = VerifyJob{path}.run(site);
  EXPECT_EQ(result.count(Verdict::Missing), 0);
  EXPECT_TRUE(result.problems.empty() && result.gaps == 0);
  // Direct3D lets each runtime reorder float arithmetic, so a few values may round the other way.
  EXPECT_GT(result.count(Verdict::Identical), result.checkpoints.size() * 9 / 10);
  for (const auto& [id, each] : result.checkpoints) {
    EXPECT_LE(each.difference.count, 32) << "checkpoint " << id;
  }
}

}  // namespace

}  // namespace fp
