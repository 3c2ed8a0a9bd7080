// Gives arbitrary bytes to one of the product's decoders.
#pragma once

#include <string_view>

#include "base/bytes.h"

namespace fp::fuzz {

// `decoder` is calls, spool, shaders, programs, spirv, markers or rules. False if it refused the
// bytes with an Error for bad input. Any other exception is a fault, and passes through.
bool accepts(std::string_view decoder, ByteView input);

// The input of `spool` is chunks with no hashes, which a fuzzer could never get right: a byte for
// the kind, a 32-bit size, and the bytes. Whatever is left over goes into the spool as it is.

}  // namespace fp::fuzz
