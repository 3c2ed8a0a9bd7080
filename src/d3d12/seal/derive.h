// Derives today's tables from a file that has older ones.
#pragma once

#include "store/derived_tables.h"

namespace fp {

// A TableDeriver.
void derive_tables(const FrameFile& file, FrameWriter& tables);

}  // namespace fp
