// Narrows a comparison's first difference to the call that makes it, and cuts that out.
#pragma once

#include "engine/comparison.h"

namespace fp::comparing {

// A target as the reference and the suspect have it at one point of a pass.
struct Evidence {
  const Compared* row = nullptr;
  Bytes expected;
  Bytes actual;
  TexelError error;
};

struct FirstDifference {
  const Compared* row = nullptr;
  size_t pair = 0;
  size_t suspect = 0;
  std::optional<size_t> reference;  // The runtime that the suspect is held to within the pass.

  std::optional<uint64_t> event;  // The call that makes the difference, if that is known.
  std::string call;
  std::string explanation;  // Of how it is known, or why not.
  std::optional<Evidence> evidence;
  std::optional<Failure> failure;  // Of the search, or of the cut.
  std::filesystem::path cut;       // Once it is written.
  std::string cut_note;

  // Null unless the judge found one.
  const WrongValue* wrong_value() const {
    const std::optional<Ruling>& ruling = row->findings[pair].ruling;
    return ruling && ruling->worst ? &*ruling->worst : nullptr;
  }
};

// Empty if nothing fails. With `search`, both runtimes replay the pass again, several times.
std::optional<FirstDifference> first_difference(const Comparison& comparison, bool search);

// Of the call, or else of its pass.
void cut_difference(const Comparison& comparison, const std::filesystem::path& output,
                    FirstDifference& first);

}  // namespace fp::comparing
