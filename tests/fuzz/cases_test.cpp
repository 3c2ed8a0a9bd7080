// Each file of cases/DECODER is a hard input for that decoder. Its extension says what must happen.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "decoders.h"

namespace fp::fuzz {
namespace {

namespace fs = std::filesystem;

Bytes bytes_in(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

TEST(FuzzCases, AreRefusedOrAccepted) {
  int cases = 0;
  for (const fs::path& decoder : fs::directory_iterator(CASES_DIR)) {
    for (const fs::path& file : fs::directory_iterator(decoder)) {
      EXPECT_EQ(accepts(decoder.filename().string(), bytes_in(file)),
                file.extension() == ".accepted")
          << file;
      ++cases;
    }
  }
  EXPECT_GT(cases, 0);
}

// --gtest_random_seed and --gtest_repeat, with --gtest_shuffle, try other damage.
TEST(FuzzPrograms, TheScenesShadersRunWholeAndDamaged) {
  std::mt19937 random(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed()
                                              : 1);
  int damaged_that_ran = 0;
  for (const fs::path& file : fs::directory_iterator(SHADERS_DIR)) {
    if (file.extension() != ".dxbc") continue;
    const Bytes whole = bytes_in(file);
    EXPECT_TRUE(accepts("programs", whole)) << file;
    for (int round = 0; round < 8; ++round) {
      // The program lies near the end, and one changed bit leaves most of it readable.
      Bytes damaged = whole;
      for (int each = 0; each <= round % 3; ++each)
        damaged[damaged.size() - 1 - random() % (damaged.size() / 2)] ^= 1 << random() % 8;
      damaged_that_ran += accepts("programs", damaged);
    }
  }
  EXPECT_GT(damaged_that_ran, 100);
}

}  // namespace
}  // namespace fp::fuzz
