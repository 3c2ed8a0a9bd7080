// Writes CSV that a spreadsheet reads as it was meant.
#pragma once

#include "report/output.h"

namespace fp {

// Quoted where it must be. Text that would be taken for a formula gets an apostrophe in front.
std::string csv_text(std::string field);

// Each field is a number, or came from csv_text().
void print_csv_record(const Row& fields);

}  // namespace fp
