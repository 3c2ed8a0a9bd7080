#include "launch/outcome.h"

#include "base/text.h"

namespace fp {

std::string why_no_capture(const RunOutcome& outcome, const CaptureSettings& settings) {
  const StandinProgress progress = outcome.progress.value_or(StandinProgress{});
  const std::string ended =
      outcome.interrupted ? text("{} was interrupted", outcome.program)
                          : text("{} exited with code {}", outcome.program, outcome.exit_code);
  if (progress.devices == 0 && outcome.vulkan) {
    if (progress.last_failure != 0)
      return text("{}, and could not make a Vulkan device (error {})", ended,
                  progress.last_failure);
    return text(
        "{}, and never used Vulkan; if it has a choice of graphics APIs, choose that one. On Linux "
        "it must be a 64-bit process",
        ended);
  }
  if (progress.devices == 0 && progress.last_failure != 0) {
    return text(
        "{}, and could not make a Direct3D 12 device (error {:#010x}); `frameproof doctor` "
        "checks the runtime",
        ended, static_cast<uint32_t>(progress.last_failure));
  }
  if (progress.devices == 0 && outcome.wrapped) {
    return text(
        "{}, and never called Frameproof's d3d12.dll; it may use another graphics API, run from "
        "another folder, or load the system's DLL by its full path, which is caught only if the "
        "command starts with the .exe",
        ended);
  }
  if (progress.devices == 0) {
    return text(
        "{}, and never used Direct3D 12; if it has a choice of graphics APIs, choose that "
        "one, or give --api vulkan, and if it has a running client start a program, use "
        "`frameproof install` on that folder",
        ended);
  }
  const bool reached = settings.frame == 0 || progress.presents + 1 >= settings.frame;
  if (!settings.snapshots.shaders.empty() && reached)
    return text("{}, with no snapshot taken", ended);
  if (settings.breadcrumbs && settings.frame == 0 && !settings.whole_run) {
    return text("{}, and the GPU never stalled", ended);
  }
  if (settings.whole_run && outcome.vulkan) return text("{}, and gave the GPU no work", ended);
  if (settings.whole_run || (settings.frame != 0 && progress.presents >= settings.frame)) {
    return text("{}, and the capture failed inside it; the log says why", ended);
  }
  if (progress.presents == 0) {
    return text("{} before it presented a frame; for a program that never does, use --whole-run",
                ended);
  }
  const std::string frames =
      text("{} {}", progress.presents, progress.presents == 1 ? "frame" : "frames");
  if (settings.frame != 0) {
    return text("{} after {}, before frame {}; choose an earlier one with --frame", ended, frames,
                settings.frame);
  }
  return text(
      "{} after {}, and nothing triggered a capture; use --frame, the capture key ({}) or "
      "`frameproof trigger`",
      ended, frames, settings.key);
}

std::string unmatched_hashes(const RunOutcome& outcome, const CaptureSettings& settings) {
  const std::set<std::string>& seen = outcome.dispatched_shaders;
  std::string unmatched;
  for (const std::string& start : settings.snapshots.shaders) {
    const auto next = seen.lower_bound(start);
    if (next == seen.end() || !next->starts_with(start)) unmatched += " " + start;
  }
  if (unmatched.empty()) return unmatched;
  std::string report = text("--before{} matched no dispatch; {}", unmatched,
                            seen.empty() ? "none was seen" : "these compute shaders were seen:");
  for (const std::string& hash : seen) report += "\n  " + hash;
  return report;
}

}  // namespace fp
