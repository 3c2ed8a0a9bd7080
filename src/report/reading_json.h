// The JSON that the reading commands print. Its keys are a promise to scripts.
#pragma once

#include "inspect/events.h"
#include "inspect/json_rows.h"
#include "inspect/passes.h"
#include "inspect/summary.h"
#include "inspect/user_query.h"

namespace fp {

Json summary_json(const FileSummary& summary);

void print_as_json(const FileSummary& summary);
void print_as_json(EventReader& events, const MarkerTree& markers);
void print_as_json(const std::vector<PassInfo>& passes);
void print_as_json(const std::vector<CheckpointInfo>& checkpoints);
void print_as_json(UserQuery& query);

}  // namespace fp
