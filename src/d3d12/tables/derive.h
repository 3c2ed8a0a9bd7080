// Derives today's tables from a file that has older ones.
#pragma once

#include "store/frame_file.h"
#include "store/frame_writer.h"

namespace fp {

// A TableDeriver.
void derive_tables(const FrameFile& file, FrameWriter& tables);

}  // namespace fp
