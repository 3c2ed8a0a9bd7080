#include "format/field_coder.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace fp {
namespace {

// The same record in two releases. The later has appended a field to its part, and one to itself.
template <bool kLater>
struct Item {
  uint16_t number = 0;
  uint8_t added = 7;

  friend void code_fields(FieldCoder& io, Item& item) {
    io.u16(item.number);
    io.end_of_format_1();
    if (kLater) io.u8(item.added);
  }
};

template <bool kLater>
struct Order {
  std::vector<Item<kLater>> items;
  uint8_t last = 0;
  std::string note = "none";

  void code_with(FieldCoder& io) {
    io.parts(items);
    io.u8(last);
    io.end_of_format_1();
    if (kLater) io.bytes(note);
  }
};

template <bool kLater>
Bytes written(Order<kLater> order) {
  ByteWriter out;
  FieldCoder io(out);
  order.code_with(io);
  return out.copy();
}

template <bool kLater>
Order<kLater> read_order(const Bytes& bytes, uint32_t format = 2) {
  Order<kLater> order;
  FieldCoder io(bytes, format);
  order.code_with(io);
  io.finish();
  return order;
}

auto facts(const Order<true>& order) {
  return std::tuple(order.items.at(0).added, order.items.at(1).number, order.last, order.note);
}

TEST(FieldCoder, AFieldThatWasAppendedLaterHasItsDefault) {
  const Bytes earlier = written(Order<false>{.items = {{1}, {2}}, .last = 3});
  EXPECT_EQ(earlier, (Bytes{2, 0, 0, 0, 2, 0, 0, 0, 1, 0, 2, 0, 0, 0, 2, 0, 3}));
  EXPECT_EQ(facts(read_order<true>(earlier)), std::tuple(7, 2, 3, "none"));
  EXPECT_EQ(facts(read_order<true>({2, 0, 0, 0, 1, 0, 2, 0, 3}, 1)), std::tuple(7, 2, 3, "none"));
}

TEST(FieldCoder, AnEarlierReleaseRefusesFieldsThatItDoesNotKnow) {
  const Bytes later = written(Order<true>{.items = {{1, 5}, {2}}, .last = 3, .note = "a"});
  EXPECT_EQ(facts(read_order<true>(later)), std::tuple(5, 2, 3, "a"));
  EXPECT_THROW(read_order<false>(later), Error);
  EXPECT_THROW(read_order<false>(written(Order<true>{})), Error);
}

TEST(FieldCoder, ARecordThatEndsInsideAFieldIsRefused) {
  EXPECT_THROW(read_order<true>({255, 255, 255, 255}), Error);
  EXPECT_THROW(read_order<true>({1, 0, 0, 0, 9, 0, 0, 0, 1, 0}), Error);
  EXPECT_THROW(read_order<true>({1, 0, 0, 0, 1, 0, 0, 0, 1}), Error);
  EXPECT_THROW(read_order<true>({0, 0, 0, 0}, 1), Error);
}

}  // namespace
}  // namespace fp
