// DXIL containers and their LLVM bitcode, written here since Debian packages no compiler for them.
#include "shader/containers.h"

namespace fp {
namespace {

using Record = std::vector<uint64_t>;  // Its code, then its fields.

class BitWriter {
 public:
  void fixed(uint64_t value, int width) {
    for (int bit = 0; bit < width; ++bit, ++size_) {
      if (size_ % 32 == 0) words_.push_back(0);
      words_.back() |= (value >> bit & 1) << size_ % 32;
    }
  }

  void variable(uint64_t value, int width) {
    const uint64_t more = uint64_t{1} << (width - 1);
    for (; value >= more; value /= more) fixed(value % more + more, width);
    fixed(value, width);
  }

  void records(const std::vector<Record>& records) {
    for (const Record& record : records) {
      fixed(3, kIdWidth);
      variable(record.front(), 6);
      variable(record.size() - 1, 6);
      for (size_t i = 1; i < record.size(); ++i) variable(record[i], 6);
    }
  }

  void begin(uint64_t block) {
    fixed(1, starts_.empty() ? 2 : kIdWidth);
    variable(block, 8);
    variable(kIdWidth, 4);
    size_ = words_.size() * 32;
    fixed(0, 32);
    starts_.push_back(words_.size());
  }

  void end() {
    fixed(0, kIdWidth);
    size_ = words_.size() * 32;
    words_[starts_.back() - 1] = words_.size() - starts_.back();
    starts_.pop_back();
  }

  void block(uint64_t id, const std::vector<Record>& contents) {
    begin(id);
    records(contents);
    end();
  }

  const Words& words() const { return words_; }

  static constexpr int kIdWidth = 4;

 private:
  Words words_;
  size_t size_ = 0;
  std::vector<size_t> starts_;
};

// Names value 1 as compilers do: through an abbreviation that another block defines.
void write_symbol(BitWriter& bits, std::string_view name) {
  bits.begin(0);
  bits.records({{1, 14}});
  bits.fixed(2, BitWriter::kIdWidth);
  bits.variable(4, 5);
  for (int literal = 0; literal < 2; ++literal) {  // The record's code and the value, both 1.
    bits.fixed(1, 1);
    bits.variable(1, 8);
  }
  bits.fixed(3 << 1, 4);  // An array,
  bits.fixed(1 << 1, 4);  // of numbers
  bits.variable(7, 5);    // with seven bits.
  bits.end();

  bits.begin(14);
  bits.fixed(4, BitWriter::kIdWidth);
  bits.variable(name.size(), 6);
  for (const char letter : name) bits.fixed(letter, 7);
  bits.end();
}

// Values: 0 is main, 1 `i32 callee(i32)`, 2 `void debug(metadata)`, 3 a variable, 4 a constant.
Words bitcode(std::string_view callee, const std::vector<Record>& body) {
  BitWriter bits;
  bits.fixed(0xdec04342, 32);
  bits.begin(8);
  bits.block(17, {{1, 6}, {2}, {7, 32}, {16}, {21, 0, 0}, {21, 0, 1, 1}, {21, 0, 0, 2}});
  bits.records({{8, 3, 0, 0}, {8, 4, 0, 1}, {8, 5, 0, 1}, {7, 1}});
  bits.block(15, {{1, 'm'}});
  write_symbol(bits, callee);
  bits.begin(12);
  bits.block(11, {{1, 1}, {4, 2}});
  bits.records(body);
  bits.end();
  bits.end();
  return bits.words();
}

TestPart program_part(uint32_t stage, const Words& code) {
  return {"DXIL",
          joined({{stage << 16 | 0x66, 0, tag("DXIL"), 0x106, 16, size_in_bytes(code)}, code})};
}

Bytes shader(std::string_view callee, const std::vector<Record>& body) {
  return container_of({{"PSV0", {0, 0}}, program_part(5, bitcode(callee, body))});
}

bool module_depends(std::string_view callee, const std::vector<Record>& body) {
  return read_shader(shader(callee, body)).order_dependent;
}

// Operands are distances back from the value that the instruction would define.
Record call(uint64_t type, uint64_t callee, uint64_t argument) {
  return {34, 0, 1 << 15, type, callee, argument};
}
Record store(uint64_t pointer, uint64_t value) { return {44, pointer, value, 3, 0}; }
Record give_back(uint64_t value) { return {10, value}; }
// As the first instruction, it adds the constant to the variable.
Record modify() { return {38, 2, 1, 1, 0, 6, 1}; }

Bytes with_heap(std::string_view callee) {
  return container_of({{"SFI0", {0x2000000, 0}},
                       {"PSV0", {0, 0}},
                       program_part(5, bitcode(callee, {call(4, 4, 1)}))});
}

constexpr std::string_view kAtomic = "dx.op.atomicBinOp.i32";

TEST(Dxil, ReadsStageBindingsAndHeapIndexing) {
  const Words validation = joined({
      {8, 0, 0, 4, 24},
      {2, 0, 1, 1, 0, 0},
      {5, 3, 10, UINT32_MAX, 0, 0},
      {6, 1, 4, 7, 0, 0},
      {9, 0, 0, 0, 0, 0},
  });
  const ShaderInfo info = read_shader(container_of(
      {{"SFI0", {0x2000000, 0}}, {"PSV0", validation}, program_part(13, bitcode("f", {}))}));
  EXPECT_EQ(stage_name(info.stage), "ms");
  EXPECT_EQ(bindings_text(info),
            "b1x1 space0; t10x* space3; u4x4 space1 written; u0x1 space0 written counted");
  EXPECT_TRUE(info.indexes_heaps);
  EXPECT_FALSE(read_shader(shader("f", {})).indexes_heaps);
}

TEST(Dxil, ReadsALibrarysBindings) {
  const Words sections =
      joined({{0x10, 2, 16, 24}, {1, 0}, {3, 40, 1, 32, 1, 12, 0, 5, 2, 3, 0, 2}});
  const ShaderInfo info =
      read_shader(container_of({{"RDAT", sections}, program_part(6, bitcode("f", {}))}));
  EXPECT_EQ(stage_name(info.stage), "lib");
  EXPECT_EQ(bindings_text(info), "u2x2 space5 written counted");
}

// With no handle to follow, it may change any UAV.
TEST(Dxil, AStoreThroughAnUnknownHandleLeavesAllWritten) {
  EXPECT_TRUE(read_shader(with_heap("dx.op.bufferStore.i32")).writes_heap);
  EXPECT_FALSE(read_shader(with_heap("dx.op.bufferLoad.i32")).writes_heap);
}

TEST(Dxil, ACounterAlwaysCounts) {
  EXPECT_TRUE(module_depends("dx.op.bufferUpdateCounter", {call(4, 4, 1)}));
  EXPECT_FALSE(module_depends("dx.op.bufferUpdateCounter", {}));
}

TEST(Dxil, AnAtomicCountsOnlyIfItsValueIsHandedOn) {
  EXPECT_TRUE(module_depends("f", {modify(), give_back(1)}));
  EXPECT_FALSE(module_depends("f", {modify(), give_back(2)}));
}

TEST(Dxil, ALoopsPhiUsesAValueThatIsDefinedLater) {
  const auto loop = [](uint64_t signed_distance) {
    return module_depends("f", {{16, 1, signed_distance, 0}, {38, 3, 2, 1, 0, 6, 1}, give_back(2)});
  };
  EXPECT_TRUE(loop(3));
  EXPECT_FALSE(loop(2));
}

TEST(Dxil, DebugInformationIsNoUseAndNoValue) {
  EXPECT_FALSE(module_depends("f", {modify(), call(5, 4, 1), give_back(2)}));
  EXPECT_TRUE(module_depends("f", {modify(), call(5, 4, 9), {35, 1, 1, 1, 0}, give_back(1)}));
}

TEST(Dxil, SurvivesDamage) {
  expect_survives_damage(read_shader, shader(kAtomic, {call(4, 4, 1), store(3, 1), {10}}));
}

}  // namespace
}  // namespace fp
