// Seals a spool, with the text of its shaders.
#pragma once

#include "base/error.h"
#include "engine/job_site.h"

namespace fp {

struct SealedFile {
  std::string path;
  SealSummary summary;

  FP_FIELDS(path, summary)
};

// Adds the tool's version and the time to the request's `meta`, and gives it its disassembler.
SealedFile seal_spool(const Backend& backend, SealRequest request);

// RuntimeFailed if the GPU stalled. Incomplete if there are no files, or one has gaps.
ExitCode sealed_exit_code(const std::vector<SealedFile>& files);

// For a capture that is made from another.
std::map<std::string, std::string> meta_without(const FrameFile& file,
                                                std::initializer_list<const char*> keys);

// Gives one result for each shader, and never throws an Error.
std::vector<Disassembly> disassemble_shaders(const Backend& backend,
                                             std::span<const ByteView> shaders);

struct DisassembleJob {
  static constexpr std::string_view kName = "disassemble";
  std::vector<Disassembly> run(JobSite& site) const;

  std::vector<Bytes> shaders;

  FP_FIELDS(shaders)
};

}  // namespace fp
