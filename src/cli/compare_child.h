// Both ends of one replay that `compare` leaves to a child process. The child writes its readings
// into a folder as it goes, so that a crash loses none.
#pragma once

#include <map>
#include <set>

#include "cli/runtime_flags.h"
#include "d3d12/replay/readings.h"
#include "launch/child.h"
#include "launch/scratch_folder.h"

namespace fp::comparing {

struct ChildFailure {
  ExitCode code{};
  std::string message;
};

// Starts children that replay one capture.
struct Children {
  ChildResult run(const std::string& command, const RuntimeChoice& runtime,
                  const std::vector<std::string>& words) const;

  const FrameFile& file;
  const RuntimeFlags& flags;
};

// For a child that did not do its work.
ChildFailure failure_of(const ChildResult& result);

struct Readings {
  // Runs a child, and waits for it.
  Readings(const Children& children, const RuntimeChoice& runtime, const ReadingRequest& request);

  // There is no file for a checkpoint that equals the live run's.
  std::filesystem::path file_of(ReadingId id) const;

  RanOn on;
  std::map<ReadingId, std::string> hashes;
  std::map<uint64_t, std::string> priors;   // By checkpoint: the hash before its work, if read.
  std::map<ReadingId, std::string> unread;  // Why not.
  std::set<std::string> problems;
  std::optional<ChildFailure> failure;

 private:
  ScratchFolder folder_;
};

Bytes read_reading(const std::filesystem::path& file);

// What makes `compare` such a child. These options are no part of the public command line.
class ChildJob {
 public:
  static bool is_given(const std::vector<std::string>& command_line);
  void declare(Usage& usage);
  void run(const FrameFile& file, ID3D12Device* device, const RanOn& on,
           const ReplayOptions& options);

 private:
  std::filesystem::path folder_;
  uint32_t way_ = 0;
  ReadingRequest request_;
};

}  // namespace fp::comparing
