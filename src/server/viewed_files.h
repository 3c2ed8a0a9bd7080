// The captures that the viewer shows, each with its part of a report of `verify --json`.
#pragma once

#include <filesystem>

#include "base/hash.h"

namespace fp {

struct ViewedFile {
  std::filesystem::path path;
  std::string report = "null";  // JSON.
  std::string times = "null";   // JSON: a result of `time`.
};

// `report` may be empty. Throws an Error if a capture is bad, or the report is about none of them.
std::vector<ViewedFile> open_for_viewing(const std::vector<std::filesystem::path>& captures,
                                         const std::filesystem::path& report);

// Gives a saved result of `time` to each file that it is about. Throws an Error if there is none.
void attach_times(std::vector<ViewedFile>& files, const std::filesystem::path& result);

}  // namespace fp
