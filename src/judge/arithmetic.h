// The operations on floats, over bounds. Each result holds the exact one, and all that the API
// allows in its place.
#pragma once

#include "ir/operations.h"
#include "judge/bounds.h"
#include "judge/choices.h"
#include "judge/precision.h"

namespace fp::judge {

// Whether Arithmetic::apply() takes it.
constexpr bool takes_floats(ir::Code code) {
  using enum ir::Code;
  return (code >= FAdd && code <= Trunc) || code == FToF || (code >= FEq && code <= IsNormal) ||
         code == FToI || code == FToU;
}

// With its ends moved out to floats of 16 bits.
Bounds in_halves(Bounds value);

// All operands are real, and none has a doubt.
class Arithmetic {
 public:
  explicit Arithmetic(const Precision& precision) : p_(precision) {}

  struct Operation {
    ir::Code code{};
    std::array<Bounds, 3> operands;
    bool has_twins = false;  // The first two are one value.
    bool likeliest = false;  // Of a comparison.
    Crossing crossing;
  };
  Bounds apply(const Operation& operation) const;

  Bounds sum(const Bounds& a, const Bounds& b) const;
  Bounds difference(const Bounds& a, const Bounds& b) const;
  Bounds product(const Bounds& a, const Bounds& b) const;
  Bounds quotient(const Bounds& a, const Bounds& b) const;
  // Of a number that is known exactly, and may not fit a float.
  Bounds converted(double value) const;

  static Bounds least_of(const Bounds& a, const Bounds& b);
  static Bounds greatest_of(const Bounds& a, const Bounds& b);
  // A NaN gives 0.
  static Bounds clamped(const Bounds& value, double least, double most);

 private:
  Bounds stepped(const Operation& operation) const;
  Bounds elementary(ir::Code code, const Bounds& a) const;
  Bounds sine(const Bounds& angle, double shift) const;
  Bounds whole(const Operation& operation) const;

  Precision p_;
};

}  // namespace fp::judge
