#include "d3d12/rewrite/container_writer.h"
#include <algorithm>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace fp::edit {
namespace {

constexpr size_t kBlockWords = 16;
constexpr size_t kUnsummedWords = 5;  // The tag and the checksum.

using Digest = std::array<uint32_t, 4>;

// The step of MD5, from RFC 1321. The container pads its input in its own way, so a library's MD5
// cannot give the sum.
void add_block(Digest& digest, std::span<const uint32_t> block) {
  constexpr int kShifts[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  auto [a, b, c, d] = digest;
  for (uint32_t i = 0; i < 64; ++i) {
    const uint32_t round = i / kBlockWords;
    const uint32_t mixed[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
    const uint32_t word[] = {i, 5 * i + 1, 3 * i + 5, 7 * i};
    const auto sine = static_cast<uint32_t>(std::ldexp(std::abs(std::sin(i + 1.0)), 32));
    const uint32_t sum = a + mixed[round] + sine + block[word[round] % kBlockWords];
    a = d;
    d = c;
    c = b;
    b += std::rotl(sum, kShifts[round][i % 4]);
  }
  digest = {digest[0] + a, digest[1] + b, digest[2] + c, digest[3] + d};
}

// The last block starts with the number of bits, and ends with a number made from it.
Digest checksum(std::span<const uint32_t> words) {
  const uint32_t bits = words.size_bytes() * 8;
  const size_t tail = words.size() % kBlockWords;
  std::vector<uint32_t> padded(words.begin(), words.end());
  padded.push_back(0x80);
  if (tail + 2 < kBlockWords) {
    padded.insert(padded.end() - 1 - static_cast<ptrdiff_t>(tail), bits);
  } else {
    padded.resize(align_up(padded.size(), kBlockWords));
    padded.push_back(bits);
  }
  padded.resize(align_up(padded.size(), kBlockWords));
  padded.back() = bits >> 2 | 1;

  Digest digest{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (size_t at = 0; at < padded.size(); at += kBlockWords) {
    add_block(digest, std::span(padded).subspan(at, kBlockWords));
  }
  return digest;
}

uint32_t tag_word(std::string_view tag) {
  uint32_t word = 0;
  std::memcpy(&word, tag.data(), sizeof word);
  return word;
}

}  // namespace

Bytes write_container(const std::vector<Container::Part>& parts) {
  constexpr size_t kSizeAt = 6;
  std::vector<uint32_t> words{tag_word("DXBC"), 0, 0, 0, 0, 1, 0};
  words.push_back(parts.size());
  size_t offset_at = words.size();
  words.resize(words.size() + parts.size());
  for (const Container::Part& part : parts) {
    words[offset_at++] = words.size() * sizeof(uint32_t);
    words.push_back(tag_word(part.tag));
    words.push_back(align_up(part.data.size(), kWord));
    const size_t first = words.size();
    words.resize(first + words.back() / kWord);
    std::ranges::copy(part.data, reinterpret_cast<uint8_t*>(words.data() + first));
  }
  words[kSizeAt] = words.size() * sizeof(uint32_t);
  const Digest digest = checksum(std::span(words).subspan(kUnsummedWords));
  std::memcpy(&words[1], digest.data(), sizeof digest);
  const ByteView bytes = view_bytes(words.data(), words[kSizeAt]);
  return {bytes.begin(), bytes.end()};
}

Bytes with_parts(const Container& shader, const std::vector<Container::Part>& parts) {
  constexpr std::array<std::string_view, 5> kOfOldProgram{"HASH", "STAT", "ILDB", "ILDN", "RTS0"};
  std::vector<Container::Part> all;
  for (const Container::Part& own : shader.parts()) {
    const auto given = std::ranges::find(parts, own.tag, &Container::Part::tag);
    if (!std::ranges::contains(kOfOldProgram, own.tag))
      all.push_back(given == parts.end() ? own : *given);
  }
  return write_container(all);
}

}  // namespace fp::edit
