// Each file of cases/DECODER is a hard input for that decoder. Its extension says what must happen.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "decoders.h"

namespace fp::fuzz {
namespace {

namespace fs = std::filesystem;

TEST(FuzzCases, AreRefusedOrAccepted) {
  int cases = 0;
  for (const fs::path& decoder : fs::directory_iterator(CASES_DIR)) {
    for (const fs::path& file : fs::directory_iterator(decoder)) {
      std::ifstream in(file, std::ios::binary);
      const Bytes input(std::istreambuf_iterator<char>(in), {});
      EXPECT_EQ(accepts(decoder.filename().string(), input), file.extension() == ".accepted")
          << file;
      ++cases;
    }
  }
  EXPECT_GT(cases, 0);
}

}  // namespace
}  // namespace fp::fuzz
