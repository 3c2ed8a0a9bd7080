// Tells from a file's first bytes whether it is a whole capture that this version can read.
#pragma once

#include "store/database.h"

namespace fp {

constexpr int32_t kApplicationId = 0x46505246;  // "FPRF"

struct FrameHeader {
  uint32_t format = 0;
  Pages pages{};
};

// Throws an Error that names the cause if it is not. SQLite's own messages do not tell them apart.
FrameHeader read_file_header(const std::filesystem::path& path);

}  // namespace fp
