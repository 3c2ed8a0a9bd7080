// Words threads, instructions, values and uses of memory as JSON, with the capture's names.
#pragma once

#include "inspect/typed_values.h"
#include "model/stepping.h"

namespace fp {

// Sets "stage", "thread", "instance" and "primitive", which may all be null.
void add_thread(Json& into, const std::optional<Invocation>& thread);
// The same for "instruction", "text", "file", "line" and "hlsl".
void add_code(Json& into, const std::optional<CodePlace>& code);

std::string_view type_name(ir::Number number, bool is_wide = false);
// Bits of no known type are shown as a float if they look like one.
Json bits_json(ir::Number number, uint64_t bits, bool is_wide = false);
Json words_json(ir::Number number, std::span<const uint32_t> words);

class UseWords {
 public:
  explicit UseWords(const FrameFile& file);

  // "resource", "resource_name", and "byte" or else "x", "y", "mip", "slice", "plane" and "sample".
  void add_place(Json& into, const Place& place, uint64_t event);
  // docs/cpu.md has the keys.
  Json of(const MemoryUse& use, uint64_t event, const std::optional<Hash>& shader);

 private:
  struct Declared {
    std::string name;
    ValueLayout layout;
  };

  const Declared& declared(Hash shader, const MemoryUse& use);

  const FrameFile& file_;
  Statement name_;
  std::map<ObjectId, MemoryPlace> places_;
  std::map<std::tuple<Hash, ir::Access, uint32_t, uint32_t>, Declared> declared_;
};

}  // namespace fp
