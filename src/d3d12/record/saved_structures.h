// Writes into a capture how to build again the acceleration structures that it did not see built.
#pragma once

#include "d3d12/record/structure_builds.h"

namespace fp::record {

class SavedStructures {
 public:
  // `last_contents` counts the capture's contents.
  SavedStructures(Journal& journal, DescribedObjects& described, uint64_t& last_contents)
      : journal_(journal), described_(described), last_contents_(last_contents) {}

  // Sees to it that a replay has the structure before this submission. Gives the reason if it
  // cannot,
  // which is empty if no build of it was seen.
  std::optional<std::string> bring(Object& device, LiveObjects& live, uint64_t address);
  void made(LiveObjects& live, uint64_t address);
  void forget_all() { known_.clear(); }

 private:
  std::optional<std::string> save(Object& device, LiveObjects& live, uint64_t address,
                                  const StructureBuild& build);

  Journal& journal_;
  DescribedObjects& described_;
  uint64_t& last_contents_;
  std::map<std::pair<ObjectId, uint64_t>, std::optional<std::string>>
      known_;  // By buffer, address.
};

}  // namespace fp::record
