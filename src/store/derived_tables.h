// Today's tables for a file that has older ones. They are derived from its steps into memory, so
// nothing is written anywhere, and nothing is left to clean up.
#pragma once

#include "store/frame_file.h"
#include "store/frame_writer.h"

namespace fp {

// Fills the empty `tables` from `file`, of which it may read the steps and the kept tables alone.
// In the statements of `tables`, the file's own have the prefix `stored.`.
using TableDeriver = void (*)(const FrameFile& file, FrameWriter& tables);

// Only a back end knows what steps mean. A program names it before it opens any file.
void set_table_deriver(TableDeriver deriver);

// A new connection, in which a name means the derived table if there is one, and else the file's.
// The tables of the last few files are used again, since the viewer opens one for each request.
std::unique_ptr<Database> open_with_derived_tables(const FrameFile& file,
                                                   const std::string& file_uri);

}  // namespace fp
