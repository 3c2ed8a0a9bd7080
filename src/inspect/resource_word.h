// Finds the resource that a user means by an id or a name.
#pragma once

#include "format/ids.h"
#include "store/frame_file.h"

namespace fp {

// Digits are an id. Otherwise the whole name is tried, then in any letter case, then as a part of a
// name. Throws an Error that lists the candidates unless that picks exactly one.
ObjectId resource_from_word(const FrameFile& file, const std::string& word);

}  // namespace fp
