// Checks an id that the user gave against those in the file.
#pragma once

#include "store/frame_file.h"

namespace fp {

// Throws an Error that gives the valid range unless `table` has the id. `noun` names one row.
void require_id(const FrameFile& file, std::string_view table, std::string_view noun, uint64_t id);

}  // namespace fp
