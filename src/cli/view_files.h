// The captures that the viewer shows, each with its part of a report of `verify --json`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fp {

struct ViewedFile {
  std::filesystem::path path;
  std::string report = "null";  // JSON.
};

// `report` may be empty. Throws an Error if a capture is bad, or the report is about none of them.
std::vector<ViewedFile> open_for_viewing(const std::vector<std::filesystem::path>& captures,
                                         const std::filesystem::path& report);

}  // namespace fp
