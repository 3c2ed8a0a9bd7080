// How a Vulkan scene registers itself, and says what a capture of it must hold.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <source_location>
#include <string>
#include <vector>

namespace scenes {

using Words = std::vector<uint32_t>;
using Bytes = std::vector<uint8_t>;
using Where = std::source_location;

// A subresource. Depth is plane 0, and stencil plane 1.
struct Part {
  uint32_t mip = 0, slice = 0, plane = 0;
  auto operator<=>(const Part&) const = default;
};

// The next checkpoint of a subresource, or a range that a buffer's next one must cover.
struct Expected {
  const char* kind;
  std::string resource;
  Part part;
  uint64_t start = 0;
  Bytes bytes;
};

// Outside the captured work, expect() does nothing. So the same helpers serve before it.
void set_captured(bool captured);
void expect(const Expected& checkpoint);
void expect_gap(const char* kind);
// The number of draws in each pass.
void expect_passes(const Words& draws);

// These end the program with a failure.
void require(bool holds, Where where = Where::current());
void require_same(const std::string& what, const Bytes& found, const Bytes& wanted);
void ok(VkResult result, Where where = Where::current());
// Ends the program with no verdict, since the driver lacks something. Once the captured work has
// begun it is a failure: a scene that skipped on its own results could not fail.
[[noreturn]] void skip(const std::string& reason);

// The low `width` bytes of each word.
Bytes bytes_of(const Words& words, uint32_t width = 4);
std::string hex_of(const Bytes& bytes);
// `first`, `first + 1` and so on.
Words series(uint32_t first, size_t count = 16);

// The words that follow the file's name on the command line.
std::string argument(size_t index, const char* otherwise);

struct Registration {
  // `note` follows the name in the list: flags for `frameproof capture`, or "(fault)".
  Registration(const char* name, void (*run)(), const char* note = "");
};

}  // namespace scenes

#define SCENE(name, ...)                                                          \
  void name();                                                                    \
  const Registration name##_registration(#name, name __VA_OPT__(, ) __VA_ARGS__); \
  void name()

// For the tests of faults. The test of all scenes leaves it out.
#define FAULT_PROGRAM(name) SCENE(name, "(fault)")
