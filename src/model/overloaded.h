// Joins lambdas, so that a visit to a variant must have a case for each of its types.
#pragma once

namespace fp {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

}  // namespace fp
