// Tells of a comparison: as text, as JSON, and as a page with pictures.
#pragma once

#include "engine/narrowing.h"
#include "report/output.h"

namespace fp::comparing {

struct Report {
  const Comparison& comparison;
  std::optional<FirstDifference> first;

  ExitCode exit_code() const;
};

void print_report(const Report& report, bool all);
void print_report_json(const Report& report);
std::string report_page(const Report& report);

// The text and the page share these words, which are not escaped.
std::string pair_text(const Comparison& comparison, Pair pair);
std::string error_text(const TexelError& error);
// Empty if none was given.
std::string tolerance_text(const Tolerance& tolerance);
std::vector<std::string> report_sentences(const Report& report);
std::vector<Column> finding_columns();
Row finding_row(const Comparison& comparison, const Compared& row, size_t pair);

}  // namespace fp::comparing
