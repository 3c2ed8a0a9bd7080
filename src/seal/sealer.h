// Turns a spool into a .frame file, and an older file's steps into today's tables.
#pragma once

#include "seal/step_tables.h"

namespace fp {

// As `meta.api` has it. Empty if the spool does not say.
std::string api_of_spool(const std::filesystem::path& spool);

// A spool that stops early is sealed up to its last whole chunk, with a gap for the rest.
SealSummary seal(const ApiTables& api, const SealRequest& request);

// For a TableDeriver.
void derive_tables(const ApiTables& api, const FrameFile& file, FrameWriter& tables);

}  // namespace fp
