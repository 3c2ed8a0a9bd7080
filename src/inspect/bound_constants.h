// Finds the bytes and the layout of a draw's root constants and constant buffers.
#pragma once

#include <map>

#include "inspect/typed_values.h"

namespace fp {

// The columns of `bindings` that matter.
struct ConstantBinding {
  bool is_in_root = false;
  std::string stage;
  std::optional<std::pair<uint64_t, uint64_t>> slot_and_space;  // Empty for an array.
  std::optional<ObjectId> resource;
  uint64_t start = 0;
  std::optional<uint64_t> size;
  std::string detail;
};

// From a row of `bindings` as JSON.
ConstantBinding constant_binding_of(const Json& binding);

struct Constants {
  const ValueLayout* layout = nullptr;  // Null if the shader's reflection does not have it.
  Hash layout_name;                     // Equal in any two captures only for equal layouts.
  BufferBytes bytes;
  uint64_t size = 0;  // Of a buffer's view.
};

class BoundConstants {
 public:
  explicit BoundConstants(const FrameFile& file, Redo* redo = nullptr)
      : file_(file), buffers_(file, redo) {}

  Constants of(uint64_t event, int64_t pipeline, const ConstantBinding& binding);

 private:
  struct Layout {
    ValueLayout value;
    Hash name;
  };

  const Layout* layout_in(int64_t pipeline, const ConstantBinding& binding);
  const Layout& layout_in(const std::string& shader, uint64_t slot, uint64_t space);

  const FrameFile& file_;
  BufferContents buffers_;
  std::map<std::tuple<std::string, uint64_t, uint64_t>, Layout> by_shader_;
  std::map<std::tuple<int64_t, uint64_t, uint64_t, std::string>, const Layout*> by_pipeline_;
};

// [1065353216, null], with null for what is unknown.
Json words_json(const BufferBytes& bytes);

}  // namespace fp
