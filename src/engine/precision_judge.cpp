#include "engine/precision_judge.h"

#include "engine/checkpoint_judge.h"
#include "inspect/texel_error.h"

namespace fp {
namespace {

// Those have a name. A driver of Direct3D has only the four numbers that DXGI gives.
bool is_vulkan_driver(const RanOn& on) {
  return !is_cpu(on.runtime) && on.driver.find_first_not_of("0123456789.") != std::string::npos;
}

}  // namespace

PrecisionJudge::PrecisionJudge(const FrameFile& file, const JudgeSettings& settings,
                               WorkerOptions options)
    : file_(file),
      limit_(settings.limit),
      worker_({.runtime = std::string(kCpuRuntime), .watchdog = settings.watchdog},
              std::move(options)) {}

Ruling PrecisionJudge::ask(const JudgeRequest& request) {
  try {
    Redone<Ruling> answer = RedoInWorker(worker_, file_).judge(request);
    return std::move(answer.value).value_or(Ruling{.reason = answer.why_unknown});
  } catch (const Error& error) {
    const std::string_view message = error.what();
    return {.reason = text("the CPU failed: {}", message.substr(0, message.find('\n')))};
  }
}

Ruling PrecisionJudge::rule(const CheckpointInfo& checkpoint,
                            const std::array<JudgedSide, 2>& sides) {
  JudgeRequest request{.checkpoint = std::to_underlying(checkpoint.id),
                       .on_vulkan = {is_vulkan_driver(sides[0].on), is_vulkan_driver(sides[1].on)},
                       .limit = limit_};
  const std::vector<CheckpointInfo> together =
      list_checkpoints(file_, {.event = std::to_underlying(checkpoint.event), .kind = "target"});
  for (const auto [side, version, beside] :
       std::views::zip(sides, request.versions, request.beside)) {
    version = side.bytes(checkpoint).value();
    for (const CheckpointInfo& other : together) {
      if (other.id == checkpoint.id || !side.departs(other)) continue;
      if (std::optional<Bytes> bytes = side.bytes(other))
        beside[std::to_underlying(other.id)] = std::move(*bytes);
    }
  }
  Ruling ruling = ask(request);
  if (ruling.differing == 0)
    ruling.differing =
        measure_error(checkpoint, request.versions[0], request.versions[1], {}).count;
  if (ruling.worst && sides[ruling.worst->version].is_live) {
    if (file_.prepare("SELECT 1 FROM gaps WHERE ifnull(event, 0) <= ?")
            .with(checkpoint.event)
            .step())
      ruling.withdraw(
          "the capture has a gap, so the live run may have done what the CPU does not know");
    if (is_open_to_program(file_, checkpoint))
      ruling.withdraw("the program's own threads may have written there");
  }
  for (const JudgedSide& side : sides) {
    if (side.not_put_back.contains(0))
      ruling.withdraw("some of the live run's bytes could not be put back");
    for (const auto& [id, is_late] : ruling.rests_on) {
      if (ruling.worst && (is_late || side.not_put_back.contains(id)) &&
          side.departs(find_checkpoint(file_, CheckpointId{id})))
        ruling.withdraw(
            text("they rest on checkpoint {}, which differs and was not put back by then", id));
    }
  }
  return ruling;
}

}  // namespace fp
