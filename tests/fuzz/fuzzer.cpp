// libFuzzer's entry, for the decoder that FUZZ_DECODER names.
#include <cstdlib>

#include "decoders.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const kDecoder = std::getenv("FUZZ_DECODER");
  fp::fuzz::accepts(kDecoder ? kDecoder : "", {data, size});
  return 0;
}
