#include "d3d12/interpret/marker_text.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <random>

namespace fp {
namespace {

using namespace std::string_view_literals;

constexpr uint32_t kPixBlob = 2;
constexpr uint32_t kPixBlobV2 = 6345127;

template <class Char>
ByteView bytes_of(std::basic_string_view<Char> characters) {
  return view_bytes(characters.data(), characters.size() * sizeof(Char));
}

// Writes what WinPixEventRuntime's headers write.
class PixEvent {
 public:
  explicit PixEvent(std::initializer_list<uint64_t> header) {
    for (const uint64_t value : header) add(value);
  }

  void add(std::integral auto number) { append(static_cast<int64_t>(number)); }
  void add(double number) { append(number); }

  template <class Char>
  void add(const Char* string, uint64_t chunk = 8) {
    add(chunk << 55 | uint64_t{sizeof(Char) == 1} << 54);
    add_characters(string, chunk);
  }

  template <class Char>
  void add_characters(const Char* string, uint64_t chunk = 8) {
    const ByteView characters = bytes_of(std::basic_string_view(string));
    const size_t start = bytes_.size();
    bytes_.insert(bytes_.end(), characters.begin(), characters.end());
    bytes_.insert(bytes_.end(), sizeof(Char), 0);
    bytes_.resize(start + align_up(bytes_.size() - start, chunk), '?');
  }

  const Bytes& bytes() const { return bytes_; }

 private:
  void append(auto word) {
    const ByteView added = view_bytes(&word, sizeof word);
    bytes_.insert(bytes_.end(), added.begin(), added.end());
  }

  Bytes bytes_;
};

Bytes older_event(auto... arguments) {
  PixEvent event({1 << 10, 0xff00ff00});
  (event.add(arguments), ...);
  return event.bytes();
}

std::string printed(auto... arguments) { return marker_text(kPixBlob, older_event(arguments...)); }

constexpr uint64_t newer_header(uint64_t flags) { return flags << 12 | 1 << 7 | 5; }

TEST(MarkerText, PlainStringsEndAtATerminatorOrWithTheData) {
  EXPECT_EQ(marker_text(0, bytes_of(u"影 😀\0junk"sv)), "影 😀");
  EXPECT_EQ(marker_text(0, bytes_of(u"odd"sv).first(5)), "od");
  EXPECT_EQ(marker_text(1, bytes_of("100%s 影\0junk"sv)), "100%s 影");
  EXPECT_EQ(marker_text(77, bytes_of("own"sv)), "own");
  for (const uint32_t metadata : {0U, 1U, kPixBlob, kPixBlobV2}) {
    EXPECT_EQ(marker_text(metadata, {}), "");
  }
}

TEST(MarkerText, WhatIsNotUtf8IsLatin1) {
  EXPECT_EQ(marker_text(1, bytes_of("caf\xe9 é \xc0\xaf"sv)), "café é À¯");
  EXPECT_EQ(marker_text(1, bytes_of("\xed\xb0\xb1"sv)), "í°±");
}

TEST(MarkerText, OlderBlobsFillInTheirArguments) {
  EXPECT_EQ(printed("Cascade %d of %u, %.1f%%", -2, 4, 12.5), "Cascade -2 of 4, 12.5%");
  EXPECT_EQ(printed(u"%s/%hs/%ls %c%c", u"影", "12345678", u"wide", 'x', u'é'),
            "影/12345678/wide xé");
  EXPECT_EQ(printed("%x %llx %I64d %hhd %#o", -1, -1, int64_t{1} << 40, 255, 8),
            "ffffffff ffffffffffffffff 1099511627776 -1 010");
  EXPECT_EQ(printed("%05d|%-4s|%*d|%.*s|%p", 42, "é", 3, 7, 2, "影子图", 0xbeef),
            "00042|é   |  7|影子|000000000000BEEF");
}

TEST(MarkerText, OlderBlobsMayCopyStringsInChunksOf16) {
  PixEvent event({7 << 10, 0});
  event.add("%s %d", 16);
  event.add(u"a", 16);
  event.add(3);
  EXPECT_EQ(marker_text(kPixBlob, event.bytes()), "a 3");
}

TEST(MarkerText, NewerBlobsSayWhichWordsPrecedeTheText) {
  PixEvent coloured({newer_header(0xf3), 0xff0000ff, 0x7ff612345678});
  coloured.add_characters("Light %d: %s");
  coloured.add(9);
  coloured.add(u"sun");
  EXPECT_EQ(marker_text(kPixBlobV2, coloured.bytes()), "Light 9: sun");
  EXPECT_EQ(marker_text(kPixBlob, coloured.bytes()), "Light 9: sun");

  PixEvent indexed({newer_header(0x71), 0x7ff612345678});
  indexed.add_characters(u"Bloom");
  EXPECT_EQ(marker_text(kPixBlobV2, indexed.bytes()), "Bloom");
}

TEST(MarkerText, WrongPatternsStayHarmless) {
  EXPECT_EQ(printed("50% done %s %%"), "50% done %s %%");
  EXPECT_EQ(printed("%d %y %d %s %", 1), "1 %y %d %s %");
  EXPECT_EQ(printed("%s|%n|%d", 0, 0x1000, 5), "(null)||5");
  EXPECT_EQ(printed("%s", "%n%s"), "%n%s");
  EXPECT_EQ(printed("%99999999999999999999d%*s", 1, INT32_MIN, "x").size(), 512);
  EXPECT_EQ(printed("%.9999f", 1e308).size(), 309 + 1 + 256);
}

TEST(MarkerText, AnyDataGivesValidUtf8) {
  std::mt19937 random(1);
  const Bytes intact = older_event("%s %5.2f %c %*d é %.3S", "影子", 1.5, 'x', 4, 2, u"😀 wide");
  for (int round = 0; round < 2000; ++round) {
    Bytes data = intact;
    for (int i = 0; i < 4; ++i) data[random() % data.size()] = random();
    data.resize(random() % data.size());
    const std::string text = marker_text(round % 4 == 0 ? round / 4 % 2 : kPixBlob, data);
    // A path refuses to convert what is not UTF-8.
    ASSERT_NO_THROW(std::filesystem::path(std::u8string(text.begin(), text.end())).u32string());
  }
}

}  // namespace
}  // namespace fp
