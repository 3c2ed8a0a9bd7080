// Measures how far two versions of a checkpoint are apart, and whether that is tolerated.
#pragma once

#include "format/texel_format.h"
#include "inspect/checkpoints.h"

namespace fp {

// What an error is counted in. Buffers have no type, so their 32-bit words are subtracted as
// unsigned integers. So are those of compressed and video formats.
enum class ErrorUnit : uint8_t { Ulps, Steps, Words };

struct Tolerance {
  std::optional<uint64_t> ulps;
  std::optional<uint64_t> steps;
  std::optional<uint64_t> words;
  std::optional<uint64_t> outliers;  // Texels or words that may pass the limit on their error.
  std::optional<double> psnr;
  bool rounding = false;  // What docs/cpu.md allows between the CPU and a GPU.
};

// Its elements are texels, with each sample counted, or else words.
struct TexelError {
  ErrorUnit unit{};
  uint64_t count = 0;  // Of those that differ in any bit.
  uint64_t total = 0;
  uint64_t first = 0;       // Its index.
  uint64_t largest = 0;     // In any channel, among finite values.
  uint64_t not_finite = 0;  // Those with a NaN or an infinity that the other lacks.
  uint64_t outliers = 0;
  std::optional<double> psnr;  // Empty for words, or if it is not finite.
  bool tolerated = false;      // Never for equal bytes, which need no tolerance.
};

// In a map of errors 0 stands for equal bits, and other levels grow with the error's logarithm.
constexpr uint8_t kNotFiniteLevel = 255;

// Both hold all samples. `levels` gets one for each element.
TexelError measure_error(const CheckpointInfo& checkpoint, ByteView expected, ByteView actual,
                         const Tolerance& tolerance, Bytes* levels = nullptr);

// The CPU's error as a share of the value, of one texel, or of one word with DXGI_FORMAT_UNKNOWN.
// It is 0 for what storing a value may lose, and infinite for what no rounding explains.
double share_of_error(DXGI_FORMAT format, bool is_depth, ByteView expected, ByteView actual);
// What is allowed of that, without and with a texture's filter. docs/cpu.md gives the reasons.
constexpr double kRoundingShare = 0x1p-8;
constexpr double kFilteringShare = 0x1p-4;

// Whether a word of no known type is far more likely a float than an integer.
bool looks_like_float(uint32_t word);

}  // namespace fp
