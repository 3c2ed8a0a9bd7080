#include "d3d12/replay/runtime.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "d3d12/replay/claims.h"
#include "d3d12/shader/library.h"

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
  return open_runtime({RuntimePlace::Kind::Library, "libvkd3d.so.1"}, "llvmpipe", {});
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

}  // namespace
}  // namespace fp
