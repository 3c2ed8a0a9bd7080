#include "model/runtime.h"

#include "base/error.h"

namespace fp {

size_t pick_adapter(const std::vector<Adapter>& adapters, const std::string& wanted) {
  std::vector<size_t> matches;
  std::string listing;
  for (size_t index = 0; index < adapters.size(); ++index) {
    if (wanted == text("{}", index)) return index;
    if (lower_case(adapters[index].name).contains(lower_case(wanted))) matches.push_back(index);
    listing += text("\n  {}  {}", index, adapters[index].name);
  }
  // A digit is a place in the list, though nearly every name holds some.
  if (wanted.size() == 1 && wanted[0] >= '0' && wanted[0] <= '9') matches.clear();
  if (matches.size() == 1) return matches[0];
  if (adapters.empty()) runtime_failed("this runtime sees no adapter; is a driver installed?");
  bad_input("--adapter '{}' matches {} of this runtime's; give one's number:{}", wanted,
            matches.empty() ? "none" : "more than one", listing);
}

}  // namespace fp
