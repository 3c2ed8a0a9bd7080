// Properties that hold for every call number.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "api/random_arguments.h"
#include "base/error.h"

namespace fp::api {
namespace {

// `check(bytes, random)` for each call number and seed. A number that has no call fails the test.
void for_every_call(uint64_t seeds, const auto& check) {
  for (uint16_t id = 0; id < kCallCount; ++id) {
    for (uint64_t seed = 0; seed < seeds; ++seed) {
      SCOPED_TRACE(text("{}, number {}, seed {}", call_name(CallId{id}), id, seed));
      RandomArguments random(seed << 16 | id, RandomArguments::Enums::SometimesInvalid);
      check(encoded(random_call(CallId{id}, random)), random);
      if (testing::Test::HasFailure()) return;
    }
  }
}

class CountingMemory : public std::pmr::memory_resource {
 public:
  size_t total = 0;

 private:
  void* do_allocate(size_t size, size_t alignment) override {
    total += size;
    return std::pmr::new_delete_resource()->allocate(size, alignment);
  }
  void do_deallocate(void* memory, size_t size, size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(memory, size, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

bool is_refused(ByteView bytes) {
  CountingMemory memory;
  Arena arena(&memory);
  ByteReader in(bytes);
  Translator none;
  bool refused = false;
  try {
    decode(in, arena, none);
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ExitCode::BadInput);
    refused = true;
  }
  EXPECT_LT(memory.total, 8192 + 128 * bytes.size());
  return refused;
}

TEST(EveryCall, EncodesTheSameAfterDecoding) {
  for_every_call(60, [](const Bytes& bytes, RandomArguments& random) {
    Arena arena;
    ByteReader in(bytes);
    const Call call = decode(in, arena, random);
    EXPECT_TRUE(in.done());
    EXPECT_TRUE(std::ranges::equal(call.bytes, bytes));
    EXPECT_EQ(encoded(call), bytes);
  });
}

TEST(EveryCall, PrintsAsAJsonObject) {
  for_every_call(10, [](const Bytes& bytes, RandomArguments&) {
    const std::string json = arguments_json(bytes);
    EXPECT_TRUE(json.starts_with('{') && nlohmann::json::accept(json)) << json;
  });
}

TEST(EveryCall, IsRefusedWhenCutShort) {
  for_every_call(1, [](const Bytes& bytes, RandomArguments&) {
    for (size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_TRUE(is_refused(ByteView(bytes).first(size))) << size;
    }
  });
}

TEST(EveryCall, WithAFlippedBitIsRefusedOrStillPrints) {
  for_every_call(20, [](Bytes bytes, RandomArguments& random) {
    bytes[random.below(bytes.size())] ^= 1 << random.below(8);
    if (is_refused(bytes)) return;
    EXPECT_TRUE(nlohmann::json::accept(arguments_json(bytes)));
  });
}

}  // namespace
}  // namespace fp::api
