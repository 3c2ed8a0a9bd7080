// Finds what one thread's result rests on: each read whose value, address or branch led to it.
#pragma once

#include "watch/flow.h"

namespace fp::watch {

// docs/cpu.md states these.
constexpr size_t kMostListedInputs = 256;
constexpr size_t kMostLinks = 1 << 24;

class Slicer : public Flow {
 public:
  // `wanted` says whether a thread can matter. `draw` is null for a dispatch.
  Slicer(const Invocation& writer, ByteView place, const cpu::Draw* draw,
         std::function<bool(const Invocation&)> wanted);

  // Each fills in the inputs, and the instructions of the write and the first NaN.
  // Of the writer's last store to the place.
  void explain_store(Cause& cause);
  // Of the fragment that has just run. With no slot, of its depth.
  void explain_fragment(const cpu::SampleFate& fate, std::optional<size_t> slot, Cause& cause);

 private:
  struct Node {
    Tag first = 0;   // 0 for a leaf.
    Tag second = 0;  // Or the leaf's place.
  };
  struct Leaf {
    std::optional<MemoryUse> use;  // Empty for a NaN that was made.
    const cpu::Shader* shader = nullptr;
    std::optional<uint32_t> instruction;
    Invocation thread;
  };
  struct Write {
    Tag tag = 0;
    const cpu::Shader* shader = nullptr;
    uint32_t instruction = 0;
  };

  Tag joined(Tag first, Tag second) override { return add({first, second}); }
  Tag read(At at, const cpu::Touch& touch, std::optional<Tag> stored) override;
  void written(At at, const cpu::Touch& touch, Tag value, Tag way) override;
  void output(At at, Tag value, Tag way) override;
  Tag given(At at) override;
  Tag made_nan(At at, Tag operands) override;
  void began(const cpu::Wave& wave, cpu::Mask lanes) override;

  Tag add(Node node);
  Tag add(Leaf leaf);
  Tag attribute(At at, uint32_t location);
  Tag from_earlier_stage(const ir::Module& module,
                         const std::function<bool(const ir::Element&)>& fits, uint32_t component);
  void explain(Write write, Cause& cause);

  Invocation writer_;
  ByteView place_;
  const cpu::Draw* draw_;
  std::function<bool(const Invocation&)> wanted_;
  std::vector<Node> nodes_{1};
  std::vector<Leaf> leaves_;
  std::map<std::pair<const uint8_t*, Stage>, Tag> reads_;
  // What the threads that are followed hand on, by their stage and the location.
  std::map<const ir::Module*, std::map<uint32_t, Tag>> handed_on_;
  std::array<std::map<uint32_t, Write>, cpu::kLanes> colours_;
  Write store_;
};

}  // namespace fp::watch
