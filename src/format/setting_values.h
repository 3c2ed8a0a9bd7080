// Reads the values of settings as people type them. Each error starts with `source`, which names
// the flag, the variable or the line that the value came from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fp {

// Only ASCII letters change.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

uint64_t read_count(std::string_view source, std::string_view value, uint64_t least, uint64_t most);

// true, yes, on or 1, and their opposites.
bool read_switch(std::string_view source, std::string_view value);

// Bytes, or a number with a unit, as 512M, 1.5GiB or "64 mb". Every unit is a power of 1024.
uint64_t read_size(std::string_view source, std::string_view value);

// Windows' virtual-key code for a name such as F12, or 0 for "none".
uint32_t read_key(std::string_view source, std::string_view value);

// kDirect3dApi or kVulkanApi.
std::string read_api(std::string_view source, std::string_view value);

// With the home folder in place of a leading "~", which only a shell would expand.
std::string with_home(std::string_view source, const std::string& path);

// Items are separated by commas. A backslash makes the comma or backslash after it plain.
std::vector<std::string> split_list(std::string_view list);
std::string join_list(const std::vector<std::string>& items);

// How many letters must be added, removed, changed or swapped with a neighbour.
size_t edit_distance(std::string_view from, std::string_view to);

}  // namespace fp
