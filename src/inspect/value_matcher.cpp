#include "inspect/value_matcher.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace fp {
namespace {

constexpr size_t kMostKeptMatches = 200000;

std::string element_name(const ValueField& field, uint64_t offset) {
  if (field.elements == 0 || field.element_stride == 0) return field.name;
  return text("{}[{}]", field.name, (offset - field.offset) / field.element_stride);
}

}  // namespace

// A matrix is shown row by row, and may be stored by columns. People type either.
const std::vector<ValueMatcher::Order>& ValueMatcher::orders_of(const Constants& block) {
  const size_t words = block.layout ? 0 : block.bytes.bytes.size() / kWord;
  const auto [entry, is_new] = orders_.try_emplace({block.layout, words});
  std::vector<Order>& orders = entry->second;
  if (!is_new) return orders;
  Order shown;
  for (size_t word = 0; word < words; ++word) shown.push_back({.offset = word * kWord});
  if (block.layout) {
    for (const ValueField& field : block.layout->fields)
      for_each_scalar(field, [&](uint64_t offset) { shown.push_back({offset, &field}); });
  }
  orders.push_back(shown);
  if (wanted_.size() > 1 && !std::ranges::is_sorted(shown, {}, &Scalar::offset))
    std::ranges::stable_sort(orders.emplace_back(shown), {}, &Scalar::offset);
  return orders;
}

std::optional<ScalarType> ValueMatcher::matching_type(const WantedNumber& number,
                                                      const Scalar& scalar,
                                                      const BufferBytes& bytes) const {
  if (!bytes.holds(scalar.offset, scalar.field ? scalar_bytes(scalar.field->scalar) : kWord))
    return std::nullopt;
  const ByteView at = ByteView(bytes.bytes).subspan(scalar.offset);
  if (!scalar.field) return number.type_of_word(at);
  const ScalarType type = scalar.field->scalar;
  if (number.is(type, at)) return type;
  // Translation layers declare all of a program's constants as one array of words.
  const bool may_be_words =
      scalar.field->elements > 0 && scalar_bytes(type) == kWord && type != ScalarType::Bool;
  return may_be_words ? number.type_of_word(at) : std::nullopt;
}

void ValueMatcher::search(const Order& order, const BufferBytes& bytes, BlockMatches& into) const {
  std::set<uint64_t> earlier;
  for (const ValueMatch& match : into.found) earlier.insert(match.offset);
  std::vector<ScalarType> types;
  for (size_t first = 0; first + wanted_.size() <= order.size(); ++first) {
    for (types.clear(); types.size() < wanted_.size();) {
      const auto type = matching_type(wanted_[types.size()], order[first + types.size()], bytes);
      if (!type) break;
      types.push_back(*type);
    }
    const auto [offset, field] = order[first];
    if (types.size() < wanted_.size() || earlier.contains(offset)) continue;
    Json values = Json::array();
    for (size_t i = 0; i < types.size(); ++i)
      values.push_back(
          scalar_value(types[i], ByteView(bytes.bytes).subspan(order[first + i].offset)));
    into.found.push_back({.offset = offset,
                          .name = field ? element_name(*field, offset) : "",
                          .type = field ? field->type.substr(0, field->type.find('[')) : "word",
                          .value = values.size() == 1 ? values[0] : values});
  }
}

const BlockMatches& ValueMatcher::in(const Constants& block) {
  const BufferBytes& bytes = block.bytes;
  const bool is_known = !std::ranges::contains(bytes.known, false);
  if (kept_ > kMostKeptMatches) {
    answers_.clear();
    kept_ = 0;
  }
  BlockMatches* matches = &(partial_ = {});
  if (is_known) {
    const auto [entry, is_new] = answers_.try_emplace({block.layout, hash_bytes(bytes.bytes)});
    if (!is_new) return entry->second;
    matches = &entry->second;
  }
  const std::vector<Order>& orders = orders_of(block);
  for (const Order& order : orders) search(order, bytes, *matches);
  matches->is_whole = is_known || std::ranges::all_of(orders[0], [&](const Scalar& scalar) {
                        return scalar.offset >= bytes.known.size() || bytes.known[scalar.offset];
                      });
  kept_ += 1 + matches->found.size();
  return *matches;
}

}  // namespace fp
