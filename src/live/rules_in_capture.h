// Lets a capture say which rules have changed the work in it.
#pragma once

#include <span>

#include "model/common_steps.h"

namespace fp::live {

class RulesInCapture {
 public:
  // The row of `meta` that names them all, if any of these is new.
  std::optional<steps::Meta> add(std::span<const std::string> rules);

 private:
  std::vector<std::string> all_;
};

}  // namespace fp::live
