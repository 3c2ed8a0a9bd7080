// Which captures a corpus holds, and which of them are one machine's share.
#pragma once

#include <filesystem>

#include "base/hash.h"

namespace fp {

// In the order given, each once. A folder stands for the .frame files anywhere below it, sorted.
// Throws an Error for a folder that has none or cannot be read.
std::vector<std::filesystem::path> corpus_files(const std::vector<std::filesystem::path>& given);

struct CorpusShard {
  uint32_t index = 1;  // From 1.
  uint32_t count = 1;
};

// Reads I/N.
CorpusShard shard_from(const std::string& word);

// Deals the files out by sorted name, so that machines agree however their shells order them.
std::vector<std::filesystem::path> files_of_shard(const std::vector<std::filesystem::path>& all,
                                                  CorpusShard shard);

}  // namespace fp
