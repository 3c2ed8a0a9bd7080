// What a runtime leaves in a capture's checkpoints, or in a pass's targets after some of its draws.
#pragma once

#include "engine/job_site.h"
#include "engine/worker.h"

namespace fp {

// The bytes go into a folder, and word of each reading to the client at once, so that a crash loses
// none.
struct ReadJob {
  static constexpr std::string_view kName = "read";
  // Gives the problems with checkpoints that differ and could not be put back.
  std::set<std::string> run(JobSite& site) const;

  std::string file;
  ReadingRequest request;
  std::string folder;

  FP_FIELDS(file, request, folder)
};

struct Readings {
  // An Error of the worker becomes `failure`.
  Readings(Worker& worker, const FrameFile& file, const ReadingRequest& request);

  // There is no file for a checkpoint that equals the live run's.
  std::filesystem::path file_of(ReadingId id) const;

  std::map<ReadingId, std::string> hashes;
  std::map<ReadingId, std::string> priors;  // The hash before its work, if that was read.
  std::map<ReadingId, std::string> unread;  // Why not.
  std::set<std::string> problems;
  std::set<uint64_t> not_put_back;  // Checkpoints, and 0 for any contents.
  std::optional<Failure> failure;

 private:
  ScratchFolder folder_;
};

Bytes read_reading(const std::filesystem::path& file);

}  // namespace fp
