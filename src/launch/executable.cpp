#include "launch/executable.h"

#include <algorithm>
#include <fstream>
#include <functional>

#include "base/bytes.h"
#include "format/setting_values.h"

namespace fp {
namespace {

// From Microsoft's PE format.
constexpr uint16_t kDosSignature = 0x5a4d;
constexpr uint32_t kHeaderOffsetAt = 0x3c;
constexpr uint32_t kPeSignature = 0x4550;
constexpr uint16_t kMachineX64 = 0x8664;
constexpr uint16_t kMachineX86 = 0x14c;

// 0 past the end.
template <class T>
T read_at(std::ifstream& file, uint64_t offset) {
  T value = 0;
  file.seekg(static_cast<std::streamoff>(offset));
  return file.read(reinterpret_cast<char*>(&value), sizeof value) ? value : 0;
}

bool holds(const std::string& block, const std::string& word) {
  const std::boyer_moore_horspool_searcher searcher(word.begin(), word.end());
  return std::search(block.begin(), block.end(), searcher) != block.end();
}

}  // namespace

ExecutableKind executable_kind(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (read_at<uint16_t>(file, 0) != kDosSignature) return ExecutableKind::NotWindows;
  const uint64_t header = read_at<uint32_t>(file, kHeaderOffsetAt);
  if (read_at<uint32_t>(file, header) != kPeSignature) return ExecutableKind::NotWindows;
  switch (read_at<uint16_t>(file, header + sizeof kPeSignature)) {
    case kMachineX64: return ExecutableKind::X64;
    case kMachineX86: return ExecutableKind::X86;
    default: return ExecutableKind::OtherProcessor;
  }
}

bool is_elf(const std::filesystem::path& file) {
  std::string magic(4, 0);
  std::ifstream(file, std::ios::binary).read(magic.data(), std::ssize(magic));
  return magic == "\177ELF";
}

bool file_mentions(const std::filesystem::path& path, std::string_view word) {
  const std::string narrow(word);
  std::string wide;
  for (const char letter : word) wide += {letter, '\0'};

  std::ifstream file(path, std::ios::binary);
  std::string block(kMiB, 0);
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    const std::string lower = lower_case(std::string_view(block).substr(0, file.gcount()));
    if (holds(lower, narrow) || holds(lower, wide)) return true;
    // The word may lie across two blocks.
    file.seekg(-std::ssize(wide), std::ios::cur);
  }
  return false;
}

}  // namespace fp
