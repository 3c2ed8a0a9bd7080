// Tells what the judge found in one checkpoint, for `verify` and `compare`.
#pragma once

#include "inspect/json_rows.h"
#include "model/judging.h"

namespace fp {

// Of the ruling's two versions.
using SideNames = std::array<std::string, 2>;

// As "examined 1024 of 9000: 1000 wrong on B, 24 allowed".
std::string ruling_text(const Ruling& ruling, const SideNames& sides);
// Its place, its bounds and the command that debugs it.
std::vector<std::string> wrong_value_sentences(const WrongValue& wrong, const SideNames& sides);
// The key "judge" of docs/judging.md.
Json ruling_json(const Ruling& ruling, const SideNames& sides);

}  // namespace fp
