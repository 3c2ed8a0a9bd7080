// Tells people where a redone answer came from.
#pragma once

#include "base/error.h"
#include "inspect/json_rows.h"

namespace fp {

// These take the key "replay" of an answer, which may be null.
void print_provenance(const Json& replay);
// As ", to within 2%", of one that agrees.
std::string closeness_text(const Json& replay);
// Unknown, or else departing from the live run.
ExitCode exit_code_of_answer(const Json& source, const Json& replay);

}  // namespace fp
