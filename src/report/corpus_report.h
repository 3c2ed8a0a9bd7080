// Reports on a corpus: as text, as JUnit XML, and as a page.
#pragma once

#include "engine/corpus.h"

namespace fp {

// What the reports keep of one capture.
struct FileLine {
  FileLine(const FileResult& result, bool strict);

  std::string file;
  FileOutcome outcome{};
  double seconds = 0;
  std::string summary;             // One line.
  std::vector<std::string> notes;  // Of what is not as it should be, and of the known differences.
  std::vector<std::string> reasons;  // The known differences that applied.
  RanOn captured_on;
  RanOn replayed_on;
};

Json file_result_json(const FileResult& result);

void print_file_result(const FileLine& result);
void print_corpus_totals(const std::vector<FileLine>& results);

// `title` names the run, and tells shards apart.
std::string corpus_junit(const std::string& title, const std::vector<FileLine>& results);
std::string corpus_page(const std::string& title, const std::vector<FileLine>& results);

}  // namespace fp
