// Why a value can be called neither allowed nor wrong.
#pragma once

#include <cstdint>
#include <string_view>

namespace fp::judge {

enum class Doubt : uint8_t {
  None,
  Undefined,
  FloatBits,
  Ways,
  Waves,
  Order,
  Race,
  Primitive,
  Input,
  OwnTarget,
  Tie,
  Unbounded,
  Approximate,
  Both
};

constexpr Doubt either(Doubt first, Doubt second) { return first != Doubt::None ? first : second; }

constexpr std::string_view doubt_text(Doubt doubt) {
  switch (doubt) {
    case Doubt::None: return "";
    case Doubt::Undefined: return "they rest on something that the API leaves undefined";
    case Doubt::FloatBits: return "they rest on the very bits of a float that was rounded";
    case Doubt::Ways: return "rounding can send their shader more ways than are followed";
    case Doubt::Waves: return "they rest on which threads share a wave";
    case Doubt::Order:
      return "they rest on the order of threads, and none was found that gives them";
    case Doubt::Race: return "their shader has a race, which `check --run` shows";
    case Doubt::Primitive:
      return "they lie under a line, a point, or a triangle whose place has no bounds";
    case Doubt::Input: return "they rest on barycentrics, or on an input taken at another place";
    case Doubt::OwnTarget: return "they rest on a read of what their own pass draws to";
    case Doubt::Tie: return "they rest on a test of two depths that are equal to within rounding";
    case Doubt::Unbounded: return "their bounds are too wide to rule out any value";
    case Doubt::Approximate:
      return "they lie outside the usual bounds, but the API may allow a coarser approximation";
    case Doubt::Both: return "both sides lie outside the bounds, so the CPU may be what is wrong";
  }
  return "";
}

}  // namespace fp::judge
