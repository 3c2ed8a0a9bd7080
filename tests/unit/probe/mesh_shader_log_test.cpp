#include "d3d12/probe/mesh_shader_log.h"

#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "base/files.h"
#include "d3d12/rewrite/bitcode_tree.h"

namespace fp::probe {
namespace {

Bytes mesh_shader() {
  const std::string whole = read_file(TESTS_DIR "/programs/newer_stages.strip.dxbc", kMiB);
  return {whole.begin(), whole.end()};
}

TEST(Bitcode, AModuleThatIsWrittenReadsBackTheSame) {
  const Bytes shader = MeshShaderLog(mesh_shader()).shader();
  const ByteView program = Container(shader).part("DXIL").value();
  EXPECT_TRUE(std::ranges::equal(edit::with_module(program, edit::read_module(program)), program));
}

TEST(MeshShaderLog, DamagedBytecodeIsChangedOrRefused) {
  const Bytes whole = mesh_shader();
  const ByteView program = Container(whole).part("DXIL").value();
  std::mt19937 chance(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): it must repeat.
  int refused = 0;
  for (int turn = 0; turn < 150; ++turn) {
    Bytes damaged = whole;
    damaged[program.data() - whole.data() + chance() % program.size()] ^= 1 << chance() % 8;
    try {
      EXPECT_FALSE(MeshShaderLog(damaged).shader().empty());
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace fp::probe
