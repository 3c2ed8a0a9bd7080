#include "live/rules_in_capture.h"

#include "base/text.h"

namespace fp::live {

std::optional<steps::Meta> RulesInCapture::add(std::span<const std::string> rules) {
  const size_t known = all_.size();
  for (const std::string& rule : rules) {
    if (!std::ranges::contains(all_, rule)) all_.push_back(rule);
  }
  if (all_.size() == known) return std::nullopt;
  return steps::Meta{"rules", joined(all_, "\n")};
}

}  // namespace fp::live
