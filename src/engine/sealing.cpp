#include "engine/sealing.h"

#include "base/version.h"

namespace fp {

SealedFile seal_spool(const Backend& backend, SealRequest request) {
  request.meta["tool_version"] = tool_version();
  request.meta["created"] =
      text("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
  return {request.output.string(), backend.seal(request)};
}

ExitCode sealed_exit_code(const std::vector<SealedFile>& files) {
  const auto stalled = [](const SealedFile& file) { return !file.summary.stalls.empty(); };
  if (std::ranges::any_of(files, stalled)) return ExitCode::RuntimeFailed;
  const auto has_gaps = [](const SealedFile& file) { return file.summary.gaps > 0; };
  return files.empty() || std::ranges::any_of(files, has_gaps) ? ExitCode::Incomplete
                                                               : ExitCode::Fine;
}

std::map<std::string, std::string> meta_without(const FrameFile& file,
                                                std::initializer_list<const char*> keys) {
  std::map<std::string, std::string> meta;
  for (Statement row = file.prepare("SELECT key, value FROM meta"); row.step();)
    meta[row.string(0)] = row.string(1);
  for (const char* key : keys) meta.erase(key);
  return meta;
}

}  // namespace fp
