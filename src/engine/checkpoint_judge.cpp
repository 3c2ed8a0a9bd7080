#include "engine/checkpoint_judge.h"

#include "base/error.h"

namespace fp {

bool is_open_to_program(const FrameFile& file, const CheckpointInfo& checkpoint) {
  return checkpoint.inferred &&
         file.prepare("SELECT 1 FROM contents WHERE resource = ? AND kind = 'cpu_write'")
             .with(checkpoint.resource)
             .step();
}

// No copy can be made in a render pass, whose checkpoints do not follow its last draw directly.
CheckpointJudge::CheckpointJudge(const FrameFile& file)
    : file_(file),
      prior_(file),
      reached_(file),
      steady_pass_(file.prepare(
          "SELECT 1 FROM passes p WHERE id = ?1 AND last_event = ?2 AND NOT EXISTS (SELECT 1 FROM"
          " barriers WHERE resource = ?3 AND event BETWEEN p.first_event AND p.last_event)")) {}

std::optional<bool> CheckpointJudge::is_unchanged(const CheckpointInfo& checkpoint) {
  return prior_.hash(checkpoint).transform([&](const std::string& hash) {
    return hash == checkpoint.blob;
  });
}

bool CheckpointJudge::needs_prior_read(const CheckpointInfo& checkpoint) {
  if (checkpoint.deferred || reached_in(checkpoint).empty() || prior_.hash(checkpoint))
    return false;
  return !checkpoint.pass ||
         steady_pass_.with(*checkpoint.pass, checkpoint.event, checkpoint.resource).step();
}

std::optional<bool> CheckpointJudge::left_unchanged(const CheckpointInfo& checkpoint,
                                                    const std::string& replayed,
                                                    const std::string& prior) {
  if (replayed == checkpoint.blob) return false;
  const std::string found = prior_.hash(checkpoint).value_or(prior);
  return found.empty() ? std::nullopt : std::optional(replayed == found);
}

Judgement CheckpointJudge::judge(const CheckpointInfo& checkpoint, ByteView expected,
                                 ByteView actual, std::optional<bool> left_unchanged) {
  if (expected.size() != actual.size()) {
    bad_input("the capture is damaged: checkpoint {} has {} bytes instead of {}", checkpoint.id,
              expected.size(), actual.size());
  }
  if (left_unchanged == true && is_open_to_program(file_, checkpoint))
    return {Verdict::Unexplained,
            "the replay left it unchanged, but the program's own threads may have written there"};
  return judge_difference(expected, actual, reached_in(checkpoint), left_unchanged);
}

std::vector<ReachedBytes> CheckpointJudge::reached_in(const CheckpointInfo& checkpoint) {
  return reached_.in(checkpoint, prior_.first_event(checkpoint));
}

}  // namespace fp
