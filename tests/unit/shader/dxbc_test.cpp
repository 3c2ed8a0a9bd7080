// Programs assembled here, for what a compiler cannot be made to emit at will.
#include "d3d12/shader/dxbc_program.h"
#include "shader/containers.h"

namespace fp {
namespace {

uint32_t lane(char letter) { return std::string_view("xyzw").find(letter); }

uint32_t operand_token(uint32_t type, uint32_t indices, uint32_t mode) {
  return D3D10_SB_OPERAND_4_COMPONENT | ENCODE_D3D10_SB_OPERAND_4_COMPONENT_SELECTION_MODE(mode) |
         ENCODE_D3D10_SB_OPERAND_TYPE(type) | ENCODE_D3D10_SB_OPERAND_INDEX_DIMENSION(indices);
}

Words masked(uint32_t type, const Words& indices, std::string_view letters) {
  uint32_t token = operand_token(type, indices.size(), D3D10_SB_OPERAND_4_COMPONENT_MASK_MODE);
  for (const char letter : letters) token |= D3D10_SB_OPERAND_4_COMPONENT_MASK(lane(letter));
  return joined({{token}, indices});
}

Words to(uint32_t index, std::string_view mask) {
  return masked(D3D10_SB_OPERAND_TYPE_TEMP, {index}, mask);
}

Words from(uint32_t index, std::string_view letters) {
  return {operand_token(D3D10_SB_OPERAND_TYPE_TEMP, 1, D3D10_SB_OPERAND_4_COMPONENT_SWIZZLE_MODE) |
              ENCODE_D3D10_SB_OPERAND_4_COMPONENT_SWIZZLE(lane(letters[0]), lane(letters[1]),
                                                          lane(letters[2]), lane(letters[3])),
          index};
}

Words uav(const Words& indices, std::string_view mask = "x") {
  return masked(D3D11_SB_OPERAND_TYPE_UNORDERED_ACCESS_VIEW, indices, mask);
}

Words literal() {
  return {D3D10_SB_OPERAND_1_COMPONENT |
              ENCODE_D3D10_SB_OPERAND_TYPE(D3D10_SB_OPERAND_TYPE_IMMEDIATE32),
          0};
}

Words op(uint32_t opcode, std::initializer_list<Words> operands = {}) {
  const Words body = joined(operands);
  const uint32_t length = body.size() + 1;
  return joined({{opcode | ENCODE_D3D10_SB_TOKENIZED_INSTRUCTION_LENGTH(length)}, body});
}

Bytes compute_shader(uint32_t minor, const Words& body) {
  const uint32_t length = body.size() + 2;
  return container_of({{"SHEX", joined({{0x50050 | minor, length}, body})}});
}

// u0 is a raw buffer, u1 a 2D texture, and x0 an array.
Bytes program(std::initializer_list<Words> instructions) {
  const uint32_t texture =
      D3D11_SB_OPCODE_DCL_UNORDERED_ACCESS_VIEW_TYPED |
      ENCODE_D3D10_SB_RESOURCE_DIMENSION(D3D10_SB_RESOURCE_DIMENSION_TEXTURE2D);
  return compute_shader(
      0, joined({op(D3D11_SB_OPCODE_DCL_UNORDERED_ACCESS_VIEW_RAW, {uav({0})}),
                 op(texture, {uav({1}), {0}}), op(D3D10_SB_OPCODE_DCL_INDEXABLE_TEMP, {{0, 4, 4}}),
                 joined(instructions)}));
}

bool depends(std::initializer_list<Words> instructions) {
  return read_shader(program(instructions)).order_dependent;
}

class Dxbc : public testing::Test {
 protected:
  // The first three all concern r0.x.
  const Words atomic_ =
      op(D3D11_SB_OPCODE_IMM_ATOMIC_IADD, {to(0, "x"), uav({0}), literal(), literal()});
  const Words read_ = op(D3D11_SB_OPCODE_STORE_RAW, {uav({0}), literal(), from(0, "xxxx")});
  const Words overwrite_ = op(D3D10_SB_OPCODE_MOV, {to(0, "x"), literal()});
  const Words store_r1_ =
      op(D3D11_SB_OPCODE_STORE_RAW, {uav({0}, "xyzw"), literal(), from(1, "xyzw")});
  const Words if_ = op(D3D10_SB_OPCODE_IF, {literal()});
  const Words else_ = op(D3D10_SB_OPCODE_ELSE);
  const Words endif_ = op(D3D10_SB_OPCODE_ENDIF);
  const Words loop_ = op(D3D10_SB_OPCODE_LOOP);
  const Words break_ = op(D3D10_SB_OPCODE_BREAK);
  const Words break_if_ = op(D3D10_SB_OPCODE_BREAKC, {literal()});
  const Words continue_if_ = op(D3D10_SB_OPCODE_CONTINUEC, {literal()});
  const Words endloop_ = op(D3D10_SB_OPCODE_ENDLOOP);
  const Words switch_ = op(D3D10_SB_OPCODE_SWITCH, {literal()});
  const Words case_ = op(D3D10_SB_OPCODE_CASE, {literal()});
  const Words default_ = op(D3D10_SB_OPCODE_DEFAULT);
  const Words endswitch_ = op(D3D10_SB_OPCODE_ENDSWITCH);
  const Words return_ = op(D3D10_SB_OPCODE_RET);
};

TEST_F(Dxbc, UnboundedRangesAndCounters) {
  const uint32_t declare = D3D11_SB_OPCODE_DCL_UNORDERED_ACCESS_VIEW_STRUCTURED;
  const Words instructions = joined({
      {D3D10_SB_OPCODE_CUSTOMDATA, 4, 0xffffffff, 0},
      op(declare, {uav({0, 6, UINT32_MAX}), {16, 3}}),
      op(declare, {uav({1, 0, 1}), {16, 4}}),
      op(D3D11_SB_OPCODE_IMM_ATOMIC_ALLOC, {to(0, "x"), uav({0, 9})}),
      op(D3D11_SB_OPCODE_ATOMIC_OR, {uav({1, 0}), literal(), literal()}),
  });
  const ShaderInfo info = read_shader(compute_shader(1, instructions));
  EXPECT_EQ(bindings_text(info), "u6x* space3 counted; u0x2 space4 written");
  EXPECT_TRUE(info.order_dependent);
}

TEST_F(Dxbc, AResultCountsIfItIsReadBeforeItIsOverwritten) {
  EXPECT_TRUE(depends({atomic_, read_}));
  EXPECT_FALSE(depends({read_, atomic_}));
  EXPECT_FALSE(depends({atomic_, overwrite_, read_}));
  EXPECT_TRUE(depends({atomic_, op(D3D10_SB_OPCODE_MOV, {to(0, "yzw"), literal()}), read_}));
  EXPECT_TRUE(depends({atomic_, op(D3D10_SB_OPCODE_NOT, {to(0, "x"), from(0, "xxxx")}), read_}));
}

TEST_F(Dxbc, OnlyTheLanesThatAnInstructionLooksAtAreRead) {
  const auto reads = [this](uint32_t opcode, std::initializer_list<Words> operands) {
    return depends({atomic_, op(opcode, operands), store_r1_});
  };
  EXPECT_FALSE(reads(D3D10_SB_OPCODE_MOV, {to(1, "zw"), from(0, "xxyz")}));
  EXPECT_TRUE(reads(D3D10_SB_OPCODE_MOV, {to(1, "yw"), from(0, "xxyz")}));
  EXPECT_FALSE(reads(D3D10_SB_OPCODE_DP2, {to(1, "z"), from(0, "yzxx"), literal()}));
  EXPECT_TRUE(reads(D3D10_SB_OPCODE_DP3, {to(1, "x"), from(0, "yzxx"), literal()}));
  EXPECT_FALSE(reads(D3D11_SB_OPCODE_STORE_RAW, {uav({0}, "xy"), literal(), from(0, "yzxx")}));
  EXPECT_TRUE(reads(D3D11_SB_OPCODE_STORE_RAW, {uav({0}, "xyz"), literal(), from(0, "yzxx")}));
  EXPECT_FALSE(reads(D3D11_SB_OPCODE_LD_UAV_TYPED, {to(1, "z"), from(0, "yzxx"), uav({1})}));
  EXPECT_TRUE(reads(D3D11_SB_OPCODE_LD_UAV_TYPED, {to(1, "x"), from(0, "yxzz"), uav({1})}));
}

TEST_F(Dxbc, AnIndexIsARead) {
  Words element = masked(D3D10_SB_OPERAND_TYPE_INDEXABLE_TEMP, {0, 0}, "y");
  element[0] |= ENCODE_D3D10_SB_OPERAND_INDEX_REPRESENTATION(
      1, D3D10_SB_OPERAND_INDEX_IMMEDIATE32_PLUS_RELATIVE);
  const Words load = op(D3D10_SB_OPCODE_MOV,
                        {to(1, "x"), masked(D3D10_SB_OPERAND_TYPE_INDEXABLE_TEMP, {0, 0}, "")});
  const auto through = [&](std::string_view index) {
    return depends(
        {atomic_, op(D3D10_SB_OPCODE_MOV, {element, from(0, index), literal()}), load, store_r1_});
  };
  EXPECT_TRUE(through("xxxx"));
  EXPECT_FALSE(through("yyyy"));
}

TEST_F(Dxbc, AConditionReachesWhatItGuardsAndNoMore) {
  const Words if_result = op(D3D10_SB_OPCODE_IF, {from(0, "xxxx")});
  const Words set_r1 = op(D3D10_SB_OPCODE_MOV, {to(1, "x"), literal()});
  EXPECT_TRUE(depends({atomic_, if_result, store_r1_, endif_}));
  EXPECT_TRUE(depends({atomic_, if_result, set_r1, endif_, store_r1_}));
  EXPECT_FALSE(depends({atomic_, if_result, set_r1, endif_, set_r1, store_r1_}));
  EXPECT_TRUE(depends({atomic_, op(D3D10_SB_OPCODE_RETC, {from(0, "xxxx")}), store_r1_}));
  EXPECT_TRUE(depends({atomic_, loop_, store_r1_, if_result, break_, endif_, endloop_}));
}

TEST_F(Dxbc, ResultsAreFollowedThroughBranches) {
  EXPECT_TRUE(depends({atomic_, if_, overwrite_, endif_, read_}));
  EXPECT_FALSE(depends({atomic_, if_, overwrite_, else_, overwrite_, endif_, read_}));
  EXPECT_FALSE(depends({if_, atomic_, else_, read_, endif_}));
  EXPECT_TRUE(depends({if_, atomic_, else_, overwrite_, endif_, read_}));
  EXPECT_FALSE(depends({if_, atomic_, return_, endif_, read_}));
  EXPECT_TRUE(depends({atomic_, switch_, case_, overwrite_, break_, endswitch_, read_}));
  EXPECT_FALSE(depends({atomic_, switch_, default_, overwrite_, break_, endswitch_, read_}));
  EXPECT_FALSE(depends({switch_, case_, atomic_, break_, case_, read_, break_, endswitch_}));
}

TEST_F(Dxbc, ResultsAreFollowedAroundLoops) {
  EXPECT_TRUE(depends({loop_, break_if_, read_, atomic_, endloop_}));
  EXPECT_FALSE(depends({loop_, break_if_, overwrite_, read_, atomic_, endloop_}));
  EXPECT_TRUE(depends({loop_, atomic_, break_if_, overwrite_, endloop_, read_}));
  EXPECT_FALSE(depends({loop_, overwrite_, break_if_, atomic_, endloop_, read_}));
  EXPECT_TRUE(depends({loop_, read_, atomic_, continue_if_, break_, endloop_}));
}

TEST_F(Dxbc, ResultsAreFollowedThroughSubroutines) {
  const Words name = masked(D3D10_SB_OPERAND_TYPE_LABEL, {0}, "");
  const Words call = op(D3D10_SB_OPCODE_CALL, {name});
  const Words label = op(D3D10_SB_OPCODE_LABEL, {name});
  EXPECT_TRUE(depends({atomic_, call, return_, label, read_, return_}));
  EXPECT_TRUE(depends({call, read_, return_, label, atomic_, return_}));
  EXPECT_FALSE(depends({call, atomic_, return_, label, read_, return_}));
}

TEST_F(Dxbc, RefusalsNameTheCause) {
  const auto why = [](const Bytes& bytes) { return refusal(read_shader, bytes); };
  EXPECT_TRUE(why(container_of({})).contains("no DXIL, SHEX or SHDR part"));
  EXPECT_TRUE(why(program({{D3D10_SB_OPCODE_NOP}})).contains("length of 0"));
  EXPECT_TRUE(why(program({atomic_, if_, endloop_})).contains("do not nest"));
  EXPECT_TRUE(why(compute_shader(0, atomic_)).contains("u0 is used but not declared"));
}

TEST_F(Dxbc, SurvivesDamage) {
  expect_survives_damage(read_shader, program({loop_, atomic_, if_, switch_, case_, break_,
                                               endswitch_, else_, break_, endif_, endloop_}));
}

}  // namespace
}  // namespace fp
