// An interval forgets that two values share an error, so that `a + t * (b - a)` would count that of
// `a` twice. A trend keeps one such error apart through sums and products, where it can cancel.
#pragma once

#include "judge/arithmetic.h"

namespace fp::judge {

// Gives a value's own error a name, unless it mostly follows another's, or is only rounding.
void start_trend(Bounds& value, const Precision& precision);

// Narrows the result of an operation by the trends of its operands.
void follow_trends(const Arithmetic::Operation& operation, const Precision& precision,
                   Bounds& result);

}  // namespace fp::judge
