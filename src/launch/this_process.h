// What this process knows of itself and its surroundings.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace fp {

#ifdef _WIN32
constexpr bool kThroughWine = false;
#else
constexpr bool kThroughWine = true;  // This build needs Wine to start a Windows program.
#endif

using Environment = std::map<std::string, std::string>;

// On Windows, where case does not matter, the names are in upper case.
Environment environment();

// Empty if it is not set.
std::string variable(const std::string& name);

std::filesystem::path own_executable();

// The program that a shell would start for `name`.
std::optional<std::filesystem::path> find_on_path(const std::string& name);

// Where the tool keeps things between runs, for this user. It may not exist yet.
std::filesystem::path state_folder();

}  // namespace fp
