// `vulkan_scenes --list` lists the scenes. `vulkan_scenes NAME EXPECTATIONS.json [WORD]...` runs
// one.
#include "kit/scene.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>

namespace scenes {
namespace {

struct Scene {
  void (*run)();
  const char* note;
};

std::map<std::string, Scene>& all_scenes() {
  static std::map<std::string, Scene> all;
  return all;
}

std::vector<std::string> arguments;
bool is_captured = false, work_has_begun = false;
// The insides of three JSON arrays.
std::string checkpoints, passes, gaps;

void append(std::string& array, const std::string& element) {
  array += (array.empty() ? "" : ",\n") + element;
}

// With no wait for the GPU.
[[noreturn]] void leave(int code) {
  std::fflush(nullptr);
  std::_Exit(code);
}

bool write_expectations(const char* path) {
  std::FILE* const file = std::fopen(path, "w");
  if (!file) return false;
  std::fprintf(file, "{\"passes\": [%s], \"gaps\": [%s], \"checkpoints\": [\n%s]}\n",
               passes.c_str(), gaps.c_str(), checkpoints.c_str());
  return std::fclose(file) == 0;
}

}  // namespace

Registration::Registration(const char* name, void (*run)(), const char* note) {
  all_scenes()[name] = {.run = run, .note = note};
}

void set_captured(bool captured) {
  is_captured = captured;
  work_has_begun |= captured;
}

void expect(const Expected& checkpoint) {
  if (!is_captured) return;
  using std::to_string;
  const Part part = checkpoint.part;
  append(checkpoints, R"({"resource": ")" + checkpoint.resource + R"(", "kind": ")" +
                          checkpoint.kind + R"(", "mip": )" + to_string(part.mip) +
                          R"(, "slice": )" + to_string(part.slice) + R"(, "plane": )" +
                          to_string(part.plane) + R"(, "start": )" + to_string(checkpoint.start) +
                          R"(, "bytes": ")" + hex_of(checkpoint.bytes) + "\"}");
}

void expect_gap(const char* kind) { append(gaps, '"' + std::string(kind) + '"'); }

void expect_passes(const Words& draws) {
  for (const uint32_t count : draws) append(passes, std::to_string(count));
}

void require(bool holds, Where where) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: a requirement failed\n", where.file_name(), where.line());
  leave(1);
}

void require_same(const std::string& what, const Bytes& found, const Bytes& wanted) {
  if (found == wanted) return;
  std::fprintf(stderr, "%s differs from byte %td on\n found %s\nwanted %s\n", what.c_str(),
               std::ranges::mismatch(found, wanted).in1 - found.begin(), hex_of(found).c_str(),
               hex_of(wanted).c_str());
  leave(1);
}

void ok(VkResult result, Where where) {
  if (result != VK_SUCCESS) std::fprintf(stderr, "VkResult %d\n", result);
  require(result == VK_SUCCESS, where);
}

void skip(const std::string& reason) {
  if (work_has_begun) {
    std::fprintf(stderr, "%s; probe for that before Kit::begin()\n", reason.c_str());
    leave(1);
  }
  std::printf("{\"skip\": \"%s\"}\n", reason.c_str());
  leave(0);
}

Bytes bytes_of(const Words& words, uint32_t width) {
  Bytes bytes;
  for (const uint32_t word : words) {
    for (uint32_t byte = 0; byte < width; ++byte) bytes.push_back(word >> (8 * byte));
  }
  return bytes;
}

std::string hex_of(const Bytes& bytes) {
  std::string hex;
  for (const uint8_t byte : bytes)
    hex += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return hex;
}

Words series(uint32_t first, size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

std::string argument(size_t index, const char* otherwise) {
  return index < arguments.size() ? arguments[index] : otherwise;
}

}  // namespace scenes

int main(int count, char** words) {
  using namespace scenes;
  if (count == 2 && words[1] == std::string("--list")) {
    for (const auto& [name, scene] : all_scenes()) std::printf("%s %s\n", name.c_str(), scene.note);
    return 0;
  }
  if (count < 3 || !all_scenes().contains(words[1])) {
    std::fputs("Usage: vulkan_scenes NAME EXPECTATIONS.json [WORD]...\n`--list` gives the names.\n",
               stderr);
    return 2;
  }
  arguments.assign(words + 3, words + count);
  all_scenes()[words[1]].run();
  if (!write_expectations(words[2])) {
    std::perror(words[2]);
    return 2;
  }
  std::puts("{\"finished\": true}");
}
