// The rules that edit a frame, and what came of them.
// As they were given. A later rule overrules an earlier one, and the files come first.
#pragma once

#include <array>
#include <map>

#include "format/packing.h"

namespace fp {

struct Rules {
  std::vector<std::string> files;
  std::vector<std::string> lines;

  FP_FIELDS(files, lines)
};

using Thread = std::array<uint32_t, 3>;

enum class PrintType : uint8_t { Float, Int, Uint };

struct Print {
  Thread thread{};
  uint32_t line = 0;
  PrintType type{};
  std::vector<uint32_t> words;

  FP_FIELDS(thread, line, type, words)
};

// Those of one draw or dispatch, thread by thread.
struct EventPrints {
  std::vector<Print> prints;
  std::optional<Thread> outside;     // One that printed, and is not among the rule's threads.
  std::optional<Thread> overflowed;  // One that printed too often.

  FP_FIELDS(prints, outside, overflowed)
};

constexpr uint32_t kPrintsPerThread = 16;

struct EditResults {
  std::vector<std::pair<std::string, uint64_t>> rules;  // Each with how many events it changes.
  std::map<int64_t, EventPrints> prints;                // By event, from the last time that it ran.

  FP_FIELDS(rules, prints)
};

}  // namespace fp
