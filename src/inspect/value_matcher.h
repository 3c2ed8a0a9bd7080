// Finds a run of numbers in one block of constants.
#pragma once

#include "inspect/bound_constants.h"
#include "inspect/wanted_numbers.h"

namespace fp {

struct ValueMatch {
  uint64_t offset = 0;  // Of the first number.
  std::string name;     // As "colours[1]". Empty if there is no reflection.
  std::string type;
  Json value;  // What is there: one number, or an array.
};

struct BlockMatches {
  std::vector<ValueMatch> found;
  bool is_whole = true;  // No byte that counts is unknown.
};

// Remembers its answers, so keep one for many blocks.
class ValueMatcher {
 public:
  explicit ValueMatcher(std::span<const WantedNumber> wanted) : wanted_(wanted) {}

  // The result lasts until the next.
  const BlockMatches& in(const Constants& block);

 private:
  struct Scalar {
    uint64_t offset = 0;
    const ValueField* field = nullptr;  // Null for a word with no name.
  };
  using Order = std::vector<Scalar>;

  const std::vector<Order>& orders_of(const Constants& block);
  std::optional<ScalarType> matching_type(const WantedNumber& number, const Scalar& scalar,
                                          const BufferBytes& bytes) const;
  void search(const Order& order, const BufferBytes& bytes, BlockMatches& into) const;

  std::span<const WantedNumber> wanted_;
  std::map<std::pair<const ValueLayout*, size_t>, std::vector<Order>> orders_;
  std::map<std::pair<const ValueLayout*, Hash>, BlockMatches> answers_;
  size_t kept_ = 0;
  BlockMatches partial_;
};

}  // namespace fp
