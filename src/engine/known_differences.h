// The file of known differences, which docs/corpus.md describes.
#pragma once

#include "engine/verify.h"

namespace fp {

// How one capture of a corpus ended.
enum class FileOutcome : uint8_t { Passed, Known, Differs, Incomplete, BadFile, Failed, Timeout };

// passed, known, differs, incomplete, bad_file, failed or timeout.
std::string_view outcome_name(FileOutcome outcome);

struct KnownDifference {
  size_t line = 0;
  std::string pattern;  // In lower case, with forward slashes.
  FileOutcome expected = FileOutcome::Differs;
  std::optional<uint64_t> event;
  std::optional<uint64_t> checkpoint;
  std::optional<std::string> resource;  // Its id, or its name in lower case.
  std::string reason;

  bool names(const std::filesystem::path& file) const;
  bool covers(uint64_t id, const CheckpointVerdict& difference) const;
};

// Throws an Error that names the line.
std::vector<KnownDifference> read_known_differences(const std::filesystem::path& path);

}  // namespace fp
