// Notes, for each byte of both versions of a checkpoint, whether it lies inside its bounds.
#pragma once

#include <unordered_map>

#include "judge/layout.h"

namespace fp::judge {

struct Fit {
  // From the best to the worst.
  enum class Kind : uint8_t { Inside, Doubtful, Outside, Unseen };

  Kind kind = Kind::Unseen;
  Doubt doubt{};

  static Fit inside() { return {.kind = Kind::Inside}; }
  static Fit outside() { return {.kind = Kind::Outside}; }
  static Fit doubtful(Doubt why) { return {.kind = Kind::Doubtful, .doubt = why}; }
};

// Whether the texel is one of those values. A channel that `other` has alike needs no bounds.
Fit fit_of(const Layout& layout, const TexelRanks& allowed, const uint8_t* texel,
           const uint8_t* other);

// One value that a write can leave. With a doubt, it is not known that the API allows it.
struct Outcome {
  const Layout* layout = nullptr;
  TexelRanks ranks;
  Doubt doubt{};
};

class Ledger {
 public:
  explicit Ledger(const JudgeQuery& query);

  const JudgeQuery& query() const { return *query_; }
  bool differs(uint64_t offset, uint32_t size) const;

  // Of the last write to those bytes. With `incomplete`, it could also have left something else.
  std::array<Fit, 2> settle(uint64_t offset, std::span<const Outcome> outcomes, Doubt incomplete,
                            const Author& author);
  // The same for one version, which is none of these outcomes.
  void condemn(uint32_t version, uint64_t offset, const Outcome& nearest, const Author& author);
  // Whatever differs and was not written must be what `memory` has.
  void settle_rest(ByteView memory, Doubt incomplete);
  // Nothing is outside any more.
  void doubt_all(Doubt why);
  // Takes what the other knows of one version.
  void adopt(uint32_t version, Ledger& other);

  // The worst of its bytes.
  Fit fit(uint32_t version, uint64_t element) const;
  bool has_doubt(uint32_t version, Doubt doubt) const;
  // Null if it was not kept.
  const WrongValue* wrong_value(uint32_t version, uint64_t element) const;

 private:
  const JudgeQuery* query_;
  std::array<std::vector<Fit>, 2> fits_;
  std::array<std::unordered_map<uint64_t, WrongValue>, 2> wrong_;  // By element.
};

}  // namespace fp::judge
