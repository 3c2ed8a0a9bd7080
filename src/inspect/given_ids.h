// Holds the ids and names that a user gave to those in the file.
#pragma once

#include "store/frame_file.h"

namespace fp {

// Throws an Error that gives the valid range unless `table` has the id. `noun` names one row.
void require_id(const FrameFile& file, std::string_view table, std::string_view noun, uint64_t id);

// The same for one of the commands of an indirect call.
void require_command(const FrameFile& file, uint64_t event, uint64_t command);

// Digits are an id. Otherwise the whole name is tried, then in any letter case, then as a part of a
// name. Throws an Error that lists the candidates unless that picks exactly one.
ObjectId resource_from_word(const FrameFile& file, const std::string& word);

}  // namespace fp
