// Applies the rules to the calls of one submission.
#pragma once

#include <set>

#include "d3d12/edit/uploaded_bytes.h"
#include "d3d12/edit/variants.h"

namespace fp::edit {

// Where one event's prints lie in the buffer of its submission.
struct PrintSite {
  int64_t event = 0;
  uint64_t offset = 0;
  ThreadWindow threads;
};

// What the rules have changed so far.
struct Effects {
  std::map<uint32_t, uint64_t> events_by_rule;
  std::set<uint64_t> checkpoints;                          // That an edited event can write.
  std::map<uint64_t, std::vector<PrintSite>> print_reads;  // By the copy that reads them.
};

struct EditContext {
  const Edits& edits;
  StoredObjects& objects;
  Variants& variants;
  UploadedBytes& uploads;
  Additions& additions;
  Effects& effects;
};

// Adds the edited submission to the context's steps, with those that must go before and after it.
void edit_submission(const Step& submission, ObjectId device, const EditContext& context);

}  // namespace fp::edit
