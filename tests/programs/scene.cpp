// `scenes` lists the scenes. `scenes NAME [SEED]` runs one.
#include "scene.h"

#include <cinttypes>
#include <cstdio>
#include <map>

#include "kit.h"
#include "state_checker.h"

namespace scenes {
namespace {

struct Scene {
  void (*run)(Kit&);
  const char* flags;
};

std::map<std::string, Scene>& all_scenes() {
  static std::map<std::string, Scene> all;
  return all;
}

uint32_t given_seed = 0;
bool work_has_begun = false;

std::string hex_of(const Bytes& bytes) {
  std::string hex;
  for (const uint8_t byte : bytes) {
    hex += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  }
  return hex;
}

}  // namespace

Registration::Registration(const char* name, void (*run)(Kit&), const char* flags) {
  all_scenes()[name] = {run, flags};
}

void expect(const Expected& checkpoint) {
  std::printf(R"({"checkpoint": ["%s", "%s", %u, %)" PRIu64 R"(, %d, %d, "%s"]})"
              "\n",
              checkpoint.kind, checkpoint.resource.c_str(), checkpoint.subresource,
              checkpoint.start, checkpoint.inferred, checkpoint.order_dependent,
              hex_of(checkpoint.bytes).c_str());
}

void expect_gap(const char* kind, const std::string& resource) {
  std::printf("{\"gap\": [\"%s\", \"%s\"]}\n", kind, resource.c_str());
}

void expect_passes(const Words& draws) {
  for (const uint32_t count : draws) std::printf("{\"pass\": %u}\n", count);
}

void report(const std::string& what, uint64_t value) {
  std::printf("{\"saw\": [\"%s\", %" PRIu64 "]}\n", what.c_str(), value);
}

void require(bool holds, std::source_location where) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: a requirement failed\n", where.file_name(), where.line());
  leave(1);
}

void require_same(const Bytes& found, const Bytes& wanted, std::source_location where) {
  if (found != wanted) std::fprintf(stderr, "result %s\n", hex_of(found).c_str());
  require(found == wanted, where);
}

void ok(HRESULT result, std::source_location where) {
  if (FAILED(result)) std::fprintf(stderr, "result %#x\n", static_cast<unsigned>(result));
  require(SUCCEEDED(result), where);
}

void leave(int code) {
  std::fflush(nullptr);
  std::_Exit(code);
}

void begin_work() { work_has_begun = true; }

void skip(const char* reason) {
  if (work_has_begun) {
    std::fprintf(stderr, "%s; probe for that before Kit::begin()\n", reason);
    leave(1);
  }
  std::printf("{\"skip\": \"%s\"}\n", reason);
  leave(0);
}

Bytes bytes_of(const Words& words) {
  const auto* first = reinterpret_cast<const uint8_t*>(words.data());
  return {first, first + words.size() * sizeof(uint32_t)};
}

uint32_t seed() { return given_seed; }

}  // namespace scenes

int main(int count, char** words) {
  using namespace scenes;
  if (count < 2) {
    for (const auto& [name, scene] : all_scenes())
      std::printf("%s %s\n", name.c_str(), scene.flags);
    return 0;
  }
  const auto scene = all_scenes().find(words[1]);
  require(scene != all_scenes().end());
  if (count > 2) given_seed = std::strtoul(words[2], nullptr, 10);
#ifdef _WIN32
  // `doctor --self-test` sets it, on runtimes whose vtables the checker must not patch.
  if (const wchar_t* statements = _wgetenv(L"SCENE_STATEMENTS")) {
    require(_wfreopen(statements, L"w", stdout) != nullptr);
  } else {
    start_state_checker();
  }
#endif
  {
    Kit kit;
    scene->second.run(kit);
    kit.finish();
  }
#ifdef _WIN32
  std::fprintf(stderr, "state checker: %u lists accepted\n", lists_accepted());
#endif
  std::printf("{\"finished\": true}\n");
}
