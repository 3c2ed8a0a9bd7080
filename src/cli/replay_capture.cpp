#include "cli/replay_capture.h"

#include "cli/output.h"

namespace fp {
namespace {

// A failed copy is tried again, and the replay has not hung.
constexpr std::array kLastingGaps{GapKind::OutputLimit, GapKind::Budget,      GapKind::WrongState,
                                  GapKind::Unsupported, GapKind::ForeignList, GapKind::UnmetWait,
                                  GapKind::Truncated,   GapKind::Fault};

std::map<std::string, std::string> meta_of(const EditedFrame& frame) {
  std::map<std::string, std::string> meta;
  for (Statement row = frame.file.prepare("SELECT key, value FROM meta"); row.step();)
    meta[row.string(0)] = row.string(1);
  // These describe the program's run, not this one.
  meta.erase("adapter");
  meta.erase("peak_readback");
  meta["replay_of"] = frame.file.path().filename().string();
  std::vector<std::string> rules;
  if (meta.contains("rules")) rules.push_back(meta["rules"]);
  for (const edit::Edit& each : frame.edits.all) rules.push_back(each.rule.text);
  if (!rules.empty()) meta["rules"] = joined(rules, "\n");
  return meta;
}

}  // namespace

ReplayCapture::ReplayCapture(EditedFrame& frame, const std::filesystem::path& output)
    : frame_(frame),
      output_(output),
      spool_(output),
      respool_(std::in_place, spool_.temporary(), frame.source) {
  if (const std::string first = frame.file.meta("first_frame"); !first.empty())
    respool_->write(steps::Meta{"first_frame", first});
  Statement row =
      frame.file.prepare("SELECT event, kind, resource, reason FROM gaps ORDER BY event, id");
  while (row.step()) {
    for (const GapKind kind : kLastingGaps) {
      if (kind_name(kind) != row.string(1)) continue;
      gaps_.push_back({row.integer(0), {kind, 0, ObjectId(row.integer(2)), row.string(3)}});
    }
  }
}

void ReplayCapture::add(const Step& step) {
  if (step.kind == steps::Kind::Stall || frame_.source.reads_prints(step)) return;
  step.visit([&](const auto& record) {
    if constexpr (requires { record.plan; }) {
      for (const Gap& gap : record.plan.gaps) planned_gaps_.emplace(gap.kind, gap.reason);
    }
  });
  if (!step.events.empty()) add_gaps_up_to(step.events.back());
  respool_->add(step);
}

// Plans bring their own gaps along. The others are only in the original's table.
void ReplayCapture::add_gaps_up_to(int64_t event) {
  for (; !gaps_.empty() && gaps_.front().event <= event; gaps_.pop_front()) {
    const Gap& gap = gaps_.front().gap;
    if (!planned_gaps_.contains({gap.kind, gap.reason})) respool_->write(steps::Missed{gap});
  }
}

SealedFile ReplayCapture::finish() {
  add_gaps_up_to(INT64_MAX);
  respool_->finish();
  respool_.reset();
  return seal_and_tell(spool_.temporary(), output_, meta_of(frame_));
}

}  // namespace fp
