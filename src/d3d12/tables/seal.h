// Turns a spool into a .frame file, and an older file's steps into today's tables.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/sealing.h"
#include "store/frame_file.h"
#include "store/frame_writer.h"

namespace fp {

// A spool that stops early is sealed up to its last whole chunk, with a gap for the rest.
SealSummary seal(const SealRequest& request);

// A TableDeriver.
void derive_tables(const FrameFile& file, FrameWriter& tables);

}  // namespace fp
