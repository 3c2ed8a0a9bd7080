// How a scene registers itself and says what a capture of it must hold. Each statement is a line of
// JSON on standard output.
#pragma once

#include <cstdint>
#include <cstring>
#include <source_location>
#include <string>
#include <vector>

#include "d3d12/api/com.h"

namespace scenes {

using Words = std::vector<uint32_t>;
using Bytes = std::vector<uint8_t>;

struct Kit;

// The next checkpoint.
struct Expected {
  const char* kind;
  std::string resource;
  Bytes bytes;
  uint32_t subresource = 0;
  uint64_t start = 0;
  bool inferred = false;
  bool order_dependent = false;
};

void expect(const Expected& checkpoint);
void expect_gap(const char* kind, const std::string& resource = "");
// The number of draws in each pass.
void expect_passes(const Words& draws);
// Something that the program saw, which must be the same with and without the tool.
void report(const std::string& what, uint64_t value);

// Ends the program with a failure unless `holds`.
void require(bool holds, std::source_location where = std::source_location::current());
// The same, saying what was found.
void require_same(const Bytes& found, const Bytes& wanted,
                  std::source_location where = std::source_location::current());
void ok(HRESULT result, std::source_location where = std::source_location::current());
// Ends the program with no verdict, since a probe has found that the runtime lacks something. After
// begin_work() it is a failure: a scene that skipped on its own results could not fail.
[[noreturn]] void skip(const char* reason);
void begin_work();
// Ends the program at once, with no wait for the GPU.
[[noreturn]] void leave(int code);

// Values and lists of words, one after the other with no padding.
template <class... Parts>
Words words_of(const Parts&... parts) {
  Words all;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_same_v<Part, Words>) {
      all.insert(all.end(), part.begin(), part.end());
    } else {
      static_assert(sizeof part % sizeof(uint32_t) == 0 && std::is_trivially_copyable_v<Part>);
      const size_t end = all.size();
      all.resize(end + sizeof(Part) / 4);
      std::memcpy(&all[end], &part, sizeof part);
    }
  };
  (append(parts), ...);
  return all;
}

Bytes bytes_of(const Words& words);
// `count` words of one value.
inline Bytes filled(uint32_t value, size_t count) { return bytes_of(Words(count, value)); }

// What followed the scene's name on the command line, or 0.
uint32_t seed();

struct Registration {
  // `flags` are added to `frameproof capture`.
  Registration(const char* name, void (*run)(Kit&), const char* flags = "");
};

}  // namespace scenes

#define SCENE(name, ...)                                                          \
  void name(Kit&);                                                                \
  const Registration name##_registration(#name, name __VA_OPT__(, ) __VA_ARGS__); \
  void name(Kit& kit)
