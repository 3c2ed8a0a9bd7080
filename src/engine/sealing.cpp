#include "engine/sealing.h"

#include "base/version.h"
#include "engine/worker.h"

namespace fp {
namespace {

std::vector<Disassembly> ask_windows_half(const Backend& backend, const DisassembleJob& job) {
  try {
    // An interrupt may be meant for the program that is being captured.
    const Interrupts interrupts;
    return Worker(backend, {}, {.quiet = true, .interrupts_to_ignore = interrupts.count() + 1})
        .run(job);
  } catch (const Error& error) {
    return std::vector(job.shaders.size(), Disassembly{.error = error.what()});
  }
}

}  // namespace

SealedFile seal_spool(const Backend& backend, SealRequest request) {
  request.meta["tool_version"] = tool_version();
  request.meta["created"] =
      text("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
  request.disassembler = std::bind_front(disassemble_shaders, std::cref(backend));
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

std::vector<Disassembly> disassemble_shaders(const Backend& backend,
                                             std::span<const ByteView> shaders) {
  std::vector<Disassembly> results;
  DisassembleJob rest;
  for (const ByteView shader : shaders) {
    if (results.emplace_back(backend.disassemble(shader)).needs_windows)
      rest.shaders.emplace_back(shader.begin(), shader.end());
  }
  if (rest.shaders.empty()) return results;
  std::vector<Disassembly> answers = ask_windows_half(backend, rest);
  auto answer = answers.begin();
  for (Disassembly& result : results) {
    if (!result.needs_windows) continue;
    if (answer->text.empty()) answer->error.insert(0, result.error);
    result = std::move(*answer++);
  }
  return results;
}

std::vector<Disassembly> DisassembleJob::run(JobSite& site) const {
  std::vector<Disassembly> results;
  results.reserve(shaders.size());
  for (const Bytes& shader : shaders) results.push_back(site.backend.disassemble(shader));
  return results;
}

}  // namespace fp
