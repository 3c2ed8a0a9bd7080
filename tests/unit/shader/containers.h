// Builds containers for the tests, and damages them.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <iterator>
#include <random>
#include <string>

#include "base/error.h"
#include "d3d12/shader/shader_info.h"

namespace fp {

using Words = std::vector<uint32_t>;

inline Words joined(std::initializer_list<Words> pieces) {
  Words all;
  for (const Words& piece : pieces) all.insert(all.end(), piece.begin(), piece.end());
  return all;
}

// From the HLSL files beside this one.
inline Bytes compiled(const std::string& name) {
  std::ifstream file(TESTS_DIR "/unit/shader/" + name + ".dxbc", std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline uint32_t tag(const char* letters) {
  uint32_t word = 0;
  std::memcpy(&word, letters, sizeof word);
  return word;
}

inline uint32_t size_in_bytes(const Words& words) { return words.size() * sizeof(uint32_t); }

struct TestPart {
  const char* letters;
  Words words;
};

inline Bytes container_of(const std::vector<TestPart>& parts) {
  Words words{tag("DXBC"), 0, 0, 0, 0, 1, 0, static_cast<uint32_t>(parts.size())};
  size_t next_offset = words.size();
  words.resize(words.size() + parts.size());
  for (const TestPart& part : parts) {
    words[next_offset++] = size_in_bytes(words);
    words = joined({words, {tag(part.letters), size_in_bytes(part.words)}, part.words});
  }
  words[6] = size_in_bytes(words);
  const ByteView bytes = view_bytes(words.data(), size_in_bytes(words));
  return {bytes.begin(), bytes.end()};
}

inline std::string registers_text(D3D12_DESCRIPTOR_RANGE_TYPE type, uint32_t first, uint32_t count,
                                  uint32_t space) {
  return text("{}{}x{} space{}", "tubs"[type], first,
              count == kUnbounded ? "*" : std::to_string(count), space);
}

// As "u4x3 space7 written; ...".
inline std::string bindings_text(const ShaderInfo& info) {
  std::string all;
  for (const ShaderBinding& binding : info.bindings) {
    all += (all.empty() ? "" : "; ") +
           registers_text(binding.type, binding.first, binding.count, binding.space) +
           (binding.written ? " written" : "") + (binding.counted ? " counted" : "");
  }
  return all;
}

// The message with which `read` refuses its input, or nothing.
std::string refusal(auto read, ByteView bytes) {
  try {
    read(bytes);
    return "";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ExitCode::BadInput);
    return error.what();
  }
}

// A truncated container must be refused. One with changed bytes may also be read, but the
// sanitizers must stay quiet.
void expect_survives_damage(auto read, const Bytes& intact) {
  ASSERT_EQ(refusal(read, intact), "");
  for (auto end = intact.begin(); end != intact.end(); ++end) {
    ASSERT_NE(refusal(read, Bytes(intact.begin(), end)), "") << end - intact.begin() << " bytes";
  }
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    Bytes damaged = intact;
    for (int i = 0; i <= round % 3; ++i) damaged[random() % damaged.size()] ^= random();
    refusal(read, damaged);
  }
}

}  // namespace fp
