// Writes into a capture how to build again the acceleration structures that it did not see built.
#pragma once

#include "d3d12/record/structure_builds.h"

namespace fp::record {

class SavedStructures {
 public:
  // `last_contents` counts the capture's contents.
  SavedStructures(Journal& journal, uint64_t& last_contents)
      : journal_(journal), last_contents_(last_contents) {}

  // As RunningGpu::bring_structure.
  std::optional<std::string> bring(Object& device, LiveObjects& live, uint64_t address);
  void made(LiveObjects& live, uint64_t address);
  void forget_all() { known_.clear(); }

 private:
  std::optional<std::string> save(Object& device, LiveObjects& live, uint64_t address,
                                  const StructureBuild& build);

  Journal& journal_;
  uint64_t& last_contents_;
  std::map<std::pair<ObjectId, uint64_t>, std::optional<std::string>>
      known_;  // By buffer, address.
};

}  // namespace fp::record
