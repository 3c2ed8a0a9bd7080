// The checks of `frameproof doctor` that differ between the two systems.
#pragma once

#include <string>
#include <vector>

namespace fp {

struct Diagnosis {
  std::string check;
  std::string found;
  std::string remedy;  // Empty if all is well.
};

// `runtime` is an absolute folder, or empty for the system's. `installed` says that the user asked
// about a folder whose program something else starts.
std::vector<Diagnosis> diagnose_system(const std::string& runtime, bool installed);

}  // namespace fp
