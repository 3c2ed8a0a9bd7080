#include "d3d12/replay/runtime.h"

#include <gtest/gtest.h>

#include "d3d12/replay/claims.h"
#include "d3d12/replay/lacks.h"

#include "d3d12/shader/library.h"

#include "base/error.h"
#include "d3d12/stored/step_source.h"

namespace fp {
namespace {

TEST(Runtime, AnAdapterIsPickedByNumberOrByPartOfItsName) {
  const std::vector<Adapter> adapters{{"GeForce RTX 4090"}, {"Radeon RX 7900"}, {"Radeon 610M"}};
  EXPECT_EQ(pick_adapter(adapters, "1"), 1u);
  EXPECT_EQ(pick_adapter(adapters, "4090"), 0u);
  EXPECT_EQ(pick_adapter(adapters, "RADEON 6"), 2u);
  for (const char* unclear : {"radeon", "4", "arc"})
    EXPECT_THROW(pick_adapter(adapters, unclear), Error) << unclear;
}

OpenRuntime open_libvkd3d() {
  return open_runtime({RuntimePlace::Kind::Library, "libvkd3d.so.1"}, "llvmpipe", false);
}

TEST(Runtime, AShadersModelAndFeaturesAreHeldToTheClaims) {
  constexpr uint32_t kWaveOps = 1 << 14;
  // A container with the first words of two parts: DXIL's version, and SFI0's flags.
  constexpr uint32_t kWords[] = {0x43425844, 0,  0,          0, 0,    1,          64, 2,
                                 40,         52, 0x4c495844, 4, 0x66, 0x30494653, 4,  kWaveOps};
  EXPECT_EQ(
      unclaimed_for_shader(open_libvkd3d().device.get(), view_bytes(kWords, sizeof kWords), "ms"),
      (std::vector<std::string>{"shader model 6.6", "mesh shaders", "wave operations"}));
}

TEST(Runtime, ACaptureTakenUnderWineReplaysOnLibvkd3d) {
  const char* const path = std::getenv("FRAMEPROOF_TEST_CAPTURE");
  if (!path) GTEST_SKIP() << "FRAMEPROOF_TEST_CAPTURE names no capture; `./dev test` takes one";
  const FrameFile file(path);
  ASSERT_TRUE(file.meta("runtime").contains("Wine"));

  const auto [device, adapter] = open_libvkd3d();
  EXPECT_TRUE(adapter.software);
  EXPECT_TRUE(find_lacks(file, device.get()).empty());
  FileSteps source(file);
  const Verification result = verify(file, source, device.get(), {}, [](auto, auto) {});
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
