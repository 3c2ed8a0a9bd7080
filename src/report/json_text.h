// How the commands word the JSON of draws, resources and shaders for people.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

// A string without its quotes, nothing for null, and the parts of anything else with commas.
std::string plain_text(const Json& value);

// An array of markers, as "Scene > Sky".
std::string path_text(const Json& markers);

// As "16 HDR colour", or nothing for a null id.
std::string named_id(const Json& id, const Json& name);

// As "bytes 0-255" or "mips 1-3", from a row of `bindings` or `uses`. Nothing for a whole texture
// of one mip and slice.
std::string part_text(const Json& row);

// Prints "name: value" with the values aligned, but for those that are empty.
void print_facts(const std::vector<std::pair<std::string, std::string>>& facts);

// After a blank line.
void print_heading(std::string_view heading);

}  // namespace fp
