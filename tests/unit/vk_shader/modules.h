// Gives the tests their modules as bytes.
#pragma once

#include <gmock/gmock.h>

#include <fstream>

#include "base/error.h"
#include "vulkan/shader/entry.h"

namespace fp::vk {

template <class Words>
ByteView bytes_in(const Words& words) {
  return view_bytes(std::data(words), std::size(words) * sizeof words[0]);
}

inline Bytes word_bytes(uint32_t word) {
  const ByteView bytes = view_bytes(&word, kWord);
  return {bytes.begin(), bytes.end()};
}

// By Khronos' assembler, for what glslang does not emit.
inline Bytes assembled(std::string_view source) {
  const std::string path = text("{}spirv-{}", testing::TempDir(), getpid());
  std::ofstream(path) << source;
  const int status =
      std::system(text("'{0}' --target-env vulkan1.2 -o '{1}' '{1}'", SPIRV_AS, path).c_str());
  std::ifstream file(path, std::ios::binary);
  const Bytes module(std::istreambuf_iterator<char>(file), {});
  std::remove(path.c_str());
  EXPECT_EQ(status, 0);
  return module;
}

}  // namespace fp::vk
