// Reports on a corpus: as text, as JUnit XML, and as a page.
#pragma once

#include "cli/verify_files.h"

namespace fp {

void print_file_result(const FileResult& result);
void print_corpus_totals(const std::vector<FileResult>& results);

// `title` names the run, and tells shards apart.
std::string corpus_junit(const std::string& title, const std::vector<FileResult>& results);
std::string corpus_page(const std::string& title, const std::vector<FileResult>& results);

}  // namespace fp
