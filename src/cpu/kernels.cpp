#include "cpu/kernels.h"

#include <emmintrin.h>

#include <algorithm>
#include <cstring>

#include "cpu/scalar_math.h"

namespace fp::cpu {
namespace {

using ir::Code;

template <auto compute, class In>
[[gnu::always_inline]] inline void compute_lanes(Row* result, const Row* first, const Row* second,
                                                 const Row* third) {
  const auto one = [&](uint32_t lane) {
    const auto in = [lane](const Row* row) { return reinterpret_cast<const In*>(row)[lane]; };
    if constexpr (std::is_invocable_v<decltype(compute), In>) {
      return compute(in(first));
    } else if constexpr (std::is_invocable_v<decltype(compute), In, In>) {
      return compute(in(first), in(second));
    } else {
      return compute(in(first), in(second), in(third));
    }
  };
  using Out = decltype(one(0));
#pragma GCC ivdep
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    if constexpr (std::is_same_v<Out, bool>) {
      (*result)[lane] = one(lane) ? UINT32_MAX : 0;
    } else {
      reinterpret_cast<Out*>(result)[lane] = one(lane);
    }
  }
}

template <auto compute, class In>
FP_WIDE void over_lanes(Row* result, const Row* first, const Row* second, const Row* third) {
  compute_lanes<compute, In>(result, first, second, third);
}

// Those that are rare get no second, wider copy. Doubles keep their denormals.
template <auto compute, class In>
void over_lanes_slowly(Row* result, const Row* first, const Row* second, const Row* third) {
  const Flushing keeps(false);
  compute_lanes<compute, In>(result, first, second, third);
}

template <class Bits>
FP_WIDE void select_lanes(Row* result, const Row* condition, const Row* yes, const Row* no) {
#pragma GCC ivdep
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    const Bits first = reinterpret_cast<const Bits*>(yes)[lane],
               second = reinterpret_cast<const Bits*>(no)[lane];
    reinterpret_cast<Bits*>(result)[lane] = (*condition)[lane] ? first : second;
  }
}

template <auto compute>
constexpr Kernel floats(bool is_wide) {
  return is_wide ? over_lanes_slowly<compute, double> : over_lanes<compute, float>;
}
template <auto compute>
constexpr Kernel integers(bool is_wide) {
  return is_wide ? over_lanes_slowly<compute, int64_t> : over_lanes<compute, int32_t>;
}
template <auto compute>
constexpr Kernel naturals(bool is_wide) {
  return is_wide ? over_lanes_slowly<compute, uint64_t> : over_lanes<compute, uint32_t>;
}

#define FP_OF_ONE(expression) ([](auto a) { return expression; })
#define FP_OF_TWO(expression) ([](auto a, auto b) { return expression; })

template <class Whole>
Whole shift_of(Whole count) {
  return count & (sizeof count * 8 - 1);
}

template <class Bits>
Bits reversed_bits(Bits bits) {
  constexpr Bits kAll = ~Bits{0};
  for (const uint32_t step : {1, 2, 4}) {
    const Bits low = kAll / ((1 << step) + 1);
    bits = (bits >> step & low) | (bits & low) << step;
  }
  return std::byteswap(bits);
}

// No API has these for doubles.
Kernel elementary_kernel(Code code) {
  switch (code) {
    case Code::Exp2: return over_lanes<FP_OF_ONE(power_of_two(a)), float>;
    case Code::Log2: return over_lanes<FP_OF_ONE(logarithm_of(a)), float>;
    case Code::Sin: return over_lanes<FP_OF_ONE(sine_of(a, 0)), float>;
    case Code::Cos: return over_lanes<FP_OF_ONE(sine_of(a, 1)), float>;
    case Code::Tan: return over_lanes<FP_OF_ONE(sine_of(a, 0) / sine_of(a, 1)), float>;
    case Code::Asin: return over_lanes_slowly<FP_OF_ONE(std::asin(a)), float>;
    case Code::Acos: return over_lanes_slowly<FP_OF_ONE(std::acos(a)), float>;
    case Code::Atan: return over_lanes_slowly<FP_OF_ONE(std::atan(a)), float>;
    case Code::Sinh: return over_lanes_slowly<FP_OF_ONE(std::sinh(a)), float>;
    case Code::Cosh: return over_lanes_slowly<FP_OF_ONE(std::cosh(a)), float>;
    case Code::Tanh: return over_lanes_slowly<FP_OF_ONE(std::tanh(a)), float>;
    case Code::FromHalf: return over_lanes<FP_OF_ONE(from_half(a)), uint32_t>;
    case Code::ToHalf: return over_lanes<FP_OF_ONE(to_half(a, /*to_nearest=*/true)), uint32_t>;
    case Code::ToHalfTowardZero:
      return over_lanes<FP_OF_ONE(to_half(a, /*to_nearest=*/false)), uint32_t>;
    default: return nullptr;
  }
}

Kernel float_kernel(Code code, bool wide) {
  switch (code) {
    case Code::FAdd: return floats<FP_OF_TWO(a + b)>(wide);
    case Code::FSub: return floats<FP_OF_TWO(a - b)>(wide);
    case Code::FMul: return floats<FP_OF_TWO(a * b)>(wide);
    case Code::FDiv: return floats<FP_OF_TWO(a / b)>(wide);
    case Code::FRem: return floats<FP_OF_TWO(std::fmod(a, b))>(wide);
    case Code::Fma: return floats<[](auto a, auto b, auto c) { return std::fma(a, b, c); }>(wide);
    case Code::FMin: return floats<FP_OF_TWO(least_of(a, b))>(wide);
    case Code::FMax: return floats<FP_OF_TWO(greatest_of(a, b))>(wide);
    case Code::FNeg: return floats<FP_OF_ONE(-a)>(wide);
    case Code::FAbs: return floats<FP_OF_ONE(std::abs(a))>(wide);
    case Code::Saturate: return floats<FP_OF_ONE(saturated(a))>(wide);
    case Code::Sqrt: return floats<FP_OF_ONE(std::sqrt(a))>(wide);
    case Code::Rsqrt: return floats<FP_OF_ONE(1 / std::sqrt(a))>(wide);
    case Code::Fraction: return floats<FP_OF_ONE(a - std::floor(a))>(wide);
    case Code::Round: return floats<FP_OF_ONE(std::nearbyint(a))>(wide);
    case Code::Floor: return floats<FP_OF_ONE(std::floor(a))>(wide);
    case Code::Ceil: return floats<FP_OF_ONE(std::ceil(a))>(wide);
    case Code::Trunc: return floats<FP_OF_ONE(std::trunc(a))>(wide);
    case Code::FEq: return floats<FP_OF_TWO(a == b)>(wide);
    case Code::FNe: return floats<FP_OF_TWO(a != b)>(wide);
    case Code::FLt: return floats<FP_OF_TWO(a < b)>(wide);
    case Code::FLe: return floats<FP_OF_TWO(a <= b)>(wide);
    case Code::IsNormal: return floats<FP_OF_ONE(std::isnormal(a))>(wide);
    default: return elementary_kernel(code);
  }
}

// Dividing by zero gives all ones.
Kernel integer_kernel(Code code, bool wide) {
  switch (code) {
    case Code::Add: return naturals<FP_OF_TWO(a + b)>(wide);
    case Code::Sub: return naturals<FP_OF_TWO(a - b)>(wide);
    case Code::Mul: return naturals<FP_OF_TWO(a * b)>(wide);
    case Code::MulHigh:
      return over_lanes<FP_OF_TWO(static_cast<int32_t>(int64_t{a} * b >> 32)), int32_t>;
    case Code::UMulHigh:
      return over_lanes<FP_OF_TWO(static_cast<uint32_t>(uint64_t{a} * b >> 32)), uint32_t>;
    case Code::Div:
      return integers<FP_OF_TWO(b == 0    ? -1
                                : b == -1 ? static_cast<decltype(a)>(0 - static_cast<uint64_t>(a))
                                          : a / b)>(wide);
    case Code::Rem: return integers<FP_OF_TWO(b == 0 ? -1 : b == -1 ? 0 : a % b)>(wide);
    case Code::UDiv: return naturals<FP_OF_TWO(b == 0 ? ~b : a / b)>(wide);
    case Code::URem: return naturals<FP_OF_TWO(b == 0 ? ~b : a % b)>(wide);
    case Code::Min: return integers<FP_OF_TWO(a < b ? a : b)>(wide);
    case Code::Max: return integers<FP_OF_TWO(a > b ? a : b)>(wide);
    case Code::UMin: return naturals<FP_OF_TWO(a < b ? a : b)>(wide);
    case Code::UMax: return naturals<FP_OF_TWO(a > b ? a : b)>(wide);
    case Code::Shl: return naturals<FP_OF_TWO(a << shift_of(b))>(wide);
    case Code::UShr: return naturals<FP_OF_TWO(a >> shift_of(b))>(wide);
    case Code::Shr: return integers<FP_OF_TWO(a >> shift_of(b))>(wide);
    case Code::And: return naturals<FP_OF_TWO(a & b)>(wide);
    case Code::Or: return naturals<FP_OF_TWO(a | b)>(wide);
    case Code::Xor: return naturals<FP_OF_TWO(a ^ b)>(wide);
    case Code::Eq: return naturals<FP_OF_TWO(a == b)>(wide);
    case Code::Ne: return naturals<FP_OF_TWO(a != b)>(wide);
    case Code::Lt: return integers<FP_OF_TWO(a < b)>(wide);
    case Code::Le: return integers<FP_OF_TWO(a <= b)>(wide);
    case Code::ULt: return naturals<FP_OF_TWO(a < b)>(wide);
    case Code::ULe: return naturals<FP_OF_TWO(a <= b)>(wide);
    case Code::CountBits: return naturals<FP_OF_ONE(std::popcount(a))>(wide);
    case Code::LowestBit: return naturals<FP_OF_ONE(a == 0 ? -1 : std::countr_zero(a))>(wide);
    case Code::HighestBit: return naturals<FP_OF_ONE(std::bit_width(a) - 1)>(wide);
    case Code::ReverseBits: return naturals<FP_OF_ONE(reversed_bits(a))>(wide);
    default: return float_kernel(code, wide);
  }
}

template <class Real, class Whole>
Kernel conversion_kernel(Code code, bool from_wide) {
  using Natural = std::make_unsigned_t<Whole>;
  switch (code) {
    case Code::IToF: return integers<FP_OF_ONE(static_cast<Real>(a))>(from_wide);
    case Code::UToF: return naturals<FP_OF_ONE(static_cast<Real>(a))>(from_wide);
    case Code::FToF: return floats<FP_OF_ONE(static_cast<Real>(a))>(from_wide);
    case Code::FToI: return floats<FP_OF_ONE(to_whole<Whole>(a))>(from_wide);
    case Code::FToU: return floats<FP_OF_ONE(to_whole<Natural>(a))>(from_wide);
    case Code::SignExtend: return integers<FP_OF_ONE(static_cast<Whole>(a))>(from_wide);
    case Code::ZeroExtend: return naturals<FP_OF_ONE(static_cast<Natural>(a))>(from_wide);
    default: return integer_kernel(code, from_wide);
  }
}

#undef FP_OF_ONE
#undef FP_OF_TWO

template <class Real, class Whole>
std::make_unsigned_t<Whole> combine_as(ir::Combine how, std::make_unsigned_t<Whole> a,
                                       std::make_unsigned_t<Whole> b) {
  using enum ir::Combine;
  const auto x = std::bit_cast<Real>(a), y = std::bit_cast<Real>(b);
  switch (how) {
    case Add: return a + b;
    case Sub: return a - b;
    case Mul: return a * b;
    case And: return a & b;
    case Or: return a | b;
    case Xor: return a ^ b;
    case Min: return std::min<Whole>(a, b);
    case Max: return std::max<Whole>(a, b);
    case UMin: return std::min(a, b);
    case UMax: return std::max(a, b);
    case FAdd: return std::bit_cast<Whole>(x + y);
    case FMul: return std::bit_cast<Whole>(x * y);
    case FMin: return std::bit_cast<Whole>(least_of(x, y));
    case FMax: return std::bit_cast<Whole>(greatest_of(x, y));
    default: return b;
  }
}

FP_WIDE void copy_some_words(Row& to, const Row& from, Mask lanes) {
  for (uint32_t first = 0; first < kLanes; first += 32) {
    const auto some = static_cast<uint32_t>(lanes >> first);
#pragma GCC ivdep
    for (uint32_t lane = 0; lane < 32; ++lane) {
      const uint32_t taken = 0 - (some >> lane & 1);
      to[first + lane] = (from[first + lane] & taken) | (to[first + lane] & ~taken);
    }
  }
}

}  // namespace

Kernel kernel_for(const ir::Module& module, const ir::Op& op) {
  if (!ir::is_arithmetic(op.code)) return nullptr;
  const bool to_wide = op.width == ir::Width::Wide,
             from_wide = module[op.operands[0]].width == ir::Width::Wide;
  if (op.code == Code::Select) return to_wide ? select_lanes<uint64_t> : select_lanes<uint32_t>;
  return to_wide ? conversion_kernel<double, int64_t>(op.code, from_wide)
                 : conversion_kernel<float, int32_t>(op.code, from_wide);
}

uint64_t combine(ir::Combine how, uint64_t first, uint64_t second, bool is_wide) {
  return is_wide ? combine_as<double, int64_t>(how, first, second)
                 : combine_as<float, int32_t>(how, first, second);
}

void copy_lanes(Row* to, const Row* from, Mask lanes, ir::Width width) {
  if (width == ir::Width::Wide) {
    for (const uint32_t lane : Lanes{lanes}) to->wide(lane) = from->wide(lane);
  } else if (lanes == first_lanes(kLanes)) {
    *to = *from;
  } else {
    copy_some_words(*to, *from, lanes);
  }
}

Mask lanes_set_in(const Row& row) {
  Mask clear = 0;
  for (uint32_t first = 0; first < kLanes; first += 4) {
    const __m128i is_zero =
        _mm_cmpeq_epi32(*reinterpret_cast<const __m128i*>(row.words + first), _mm_setzero_si128());
    clear |= static_cast<Mask>(_mm_movemask_ps(_mm_castsi128_ps(is_zero))) << first;
  }
  return ~clear;
}

}  // namespace fp::cpu
