// The JSON that the reading commands print. Its keys are a promise to scripts.
#pragma once

#include "cli/output.h"
#include "inspect/events.h"
#include "inspect/passes.h"
#include "inspect/summary.h"
#include "inspect/user_query.h"

namespace fp {

struct ExportedFile {
  CheckpointId checkpoint = CheckpointId::None;
  std::filesystem::path path;
  uint64_t bytes = 0;
};

struct SkippedCheckpoint {
  CheckpointId checkpoint = CheckpointId::None;
  std::string reason;
};

struct ExportResult {
  std::vector<ExportedFile> files;
  std::vector<SkippedCheckpoint> skipped;
};

void print_as_json(const FileSummary& summary);
void print_as_json(EventReader& events, const MarkerTree& markers);
void print_as_json(const std::vector<PassInfo>& passes);
void print_as_json(const std::vector<CheckpointInfo>& checkpoints);
void print_as_json(UserQuery& query);
void print_as_json(const ExportResult& result);

}  // namespace fp
