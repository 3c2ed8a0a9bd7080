// The instructions of shader models 4.0 to 5.1, in the order of their numbers.
#pragma once

#include <array>
#include <string_view>

#include "ir/operations.h"

namespace fp::dxbc {

// Each with its name, and with the numbers that it takes and gives.
// clang-format off
#define FP_EACH_OPCODE(X) \
  X(Add, "add", Float, Float) X(And, "and", Bits, Bits) X(Break, "break", Bits, Bits) \
  X(Breakc, "breakc", Bits, Bits) X(Call, "call", Bits, Bits) X(Callc, "callc", Bits, Bits) \
  X(Case, "case", Int, Bits) X(Continue, "continue", Bits, Bits) \
  X(Continuec, "continuec", Bits, Bits) X(Cut, "cut", Bits, Bits) \
  X(Default, "default", Bits, Bits) X(DerivRtx, "deriv_rtx", Float, Float) \
  X(DerivRty, "deriv_rty", Float, Float) X(Discard, "discard", Bits, Bits) \
  X(Div, "div", Float, Float) X(Dp2, "dp2", Float, Float) X(Dp3, "dp3", Float, Float) \
  X(Dp4, "dp4", Float, Float) X(Else, "else", Bits, Bits) X(Emit, "emit", Bits, Bits) \
  X(EmitThenCut, "emit_then_cut", Bits, Bits) X(Endif, "endif", Bits, Bits) \
  X(Endloop, "endloop", Bits, Bits) X(Endswitch, "endswitch", Bits, Bits) \
  X(Eq, "eq", Float, Bool) X(Exp, "exp", Float, Float) X(Frc, "frc", Float, Float) \
  X(Ftoi, "ftoi", Float, Int) X(Ftou, "ftou", Float, Uint) X(Ge, "ge", Float, Bool) \
  X(Iadd, "iadd", Int, Int) X(If, "if", Bits, Bits) X(Ieq, "ieq", Int, Bool) \
  X(Ige, "ige", Int, Bool) X(Ilt, "ilt", Int, Bool) X(Imad, "imad", Int, Int) \
  X(Imax, "imax", Int, Int) X(Imin, "imin", Int, Int) X(Imul, "imul", Int, Int) \
  X(Ine, "ine", Int, Bool) X(Ineg, "ineg", Int, Int) X(Ishl, "ishl", Int, Int) \
  X(Ishr, "ishr", Int, Int) X(Itof, "itof", Int, Float) X(Label, "label", Bits, Bits) \
  X(Ld, "ld", Int, Bits) X(LdMs, "ld_ms", Int, Bits) X(Log, "log", Float, Float) \
  X(Loop, "loop", Bits, Bits) X(Lt, "lt", Float, Bool) X(Mad, "mad", Float, Float) \
  X(Min, "min", Float, Float) X(Max, "max", Float, Float) \
  X(CustomData, "custom_data", Bits, Bits) X(Mov, "mov", Bits, Bits) X(Movc, "movc", Bits, Bits) \
  X(Mul, "mul", Float, Float) X(Ne, "ne", Float, Bool) X(Nop, "nop", Bits, Bits) \
  X(Not, "not", Bits, Bits) X(Or, "or", Bits, Bits) X(Resinfo, "resinfo", Int, Bits) \
  X(Ret, "ret", Bits, Bits) X(Retc, "retc", Bits, Bits) X(RoundNe, "round_ne", Float, Float) \
  X(RoundNi, "round_ni", Float, Float) X(RoundPi, "round_pi", Float, Float) \
  X(RoundZ, "round_z", Float, Float) X(Rsq, "rsq", Float, Float) \
  X(Sample, "sample", Float, Float) X(SampleC, "sample_c", Float, Float) \
  X(SampleCLz, "sample_c_lz", Float, Float) X(SampleL, "sample_l", Float, Float) \
  X(SampleD, "sample_d", Float, Float) X(SampleB, "sample_b", Float, Float) \
  X(Sqrt, "sqrt", Float, Float) X(Switch, "switch", Int, Bits) X(Sincos, "sincos", Float, Float) \
  X(Udiv, "udiv", Uint, Uint) X(Ult, "ult", Uint, Bool) X(Uge, "uge", Uint, Bool) \
  X(Umul, "umul", Uint, Uint) X(Umad, "umad", Uint, Uint) X(Umax, "umax", Uint, Uint) \
  X(Umin, "umin", Uint, Uint) X(Ushr, "ushr", Uint, Uint) X(Utof, "utof", Uint, Float) \
  X(Xor, "xor", Bits, Bits) X(DclResource, "dcl_resource", Bits, Bits) \
  X(DclConstantbuffer, "dcl_constantbuffer", Bits, Bits) X(DclSampler, "dcl_sampler", Bits, Bits) \
  X(DclIndexrange, "dcl_indexrange", Bits, Bits) \
  X(DclOutputtopology, "dcl_outputtopology", Bits, Bits) \
  X(DclInputprimitive, "dcl_inputprimitive", Bits, Bits) X(DclMaxout, "dcl_maxout", Bits, Bits) \
  X(DclInput, "dcl_input", Bits, Bits) X(DclInputSgv, "dcl_input_sgv", Bits, Bits) \
  X(DclInputSiv, "dcl_input_siv", Bits, Bits) X(DclInputPs, "dcl_input_ps", Bits, Bits) \
  X(DclInputPsSgv, "dcl_input_ps_sgv", Bits, Bits) \
  X(DclInputPsSiv, "dcl_input_ps_siv", Bits, Bits) X(DclOutput, "dcl_output", Bits, Bits) \
  X(DclOutputSgv, "dcl_output_sgv", Bits, Bits) X(DclOutputSiv, "dcl_output_siv", Bits, Bits) \
  X(DclTemps, "dcl_temps", Bits, Bits) X(DclIndexableTemp, "dcl_indexable_temp", Bits, Bits) \
  X(DclGlobalFlags, "dcl_global_flags", Bits, Bits) X(Reserved0, "reserved0", Bits, Bits) \
  X(Lod, "lod", Float, Float) X(Gather4, "gather4", Float, Bits) \
  X(Samplepos, "samplepos", Int, Float) X(Sampleinfo, "sampleinfo", Int, Bits) \
  X(Reserved1, "reserved1", Bits, Bits) X(HsDecls, "hs_decls", Bits, Bits) \
  X(HsControlPointPhase, "hs_control_point_phase", Bits, Bits) \
  X(HsForkPhase, "hs_fork_phase", Bits, Bits) X(HsJoinPhase, "hs_join_phase", Bits, Bits) \
  X(EmitStream, "emit_stream", Bits, Bits) X(CutStream, "cut_stream", Bits, Bits) \
  X(EmitThenCutStream, "emit_then_cut_stream", Bits, Bits) X(Fcall, "fcall", Bits, Bits) \
  X(Bufinfo, "bufinfo", Int, Uint) X(DerivRtxCoarse, "deriv_rtx_coarse", Float, Float) \
  X(DerivRtxFine, "deriv_rtx_fine", Float, Float) \
  X(DerivRtyCoarse, "deriv_rty_coarse", Float, Float) \
  X(DerivRtyFine, "deriv_rty_fine", Float, Float) X(Gather4C, "gather4_c", Float, Float) \
  X(Gather4Po, "gather4_po", Float, Bits) X(Gather4PoC, "gather4_po_c", Float, Float) \
  X(Rcp, "rcp", Float, Float) X(F32tof16, "f32tof16", Float, Uint) \
  X(F16tof32, "f16tof32", Uint, Float) X(Uaddc, "uaddc", Uint, Uint) \
  X(Usubb, "usubb", Uint, Uint) X(Countbits, "countbits", Uint, Uint) \
  X(FirstbitHi, "firstbit_hi", Uint, Int) X(FirstbitLo, "firstbit_lo", Uint, Int) \
  X(FirstbitShi, "firstbit_shi", Int, Int) X(Ubfe, "ubfe", Uint, Uint) X(Ibfe, "ibfe", Int, Int) \
  X(Bfi, "bfi", Uint, Uint) X(Bfrev, "bfrev", Uint, Uint) X(Swapc, "swapc", Bits, Bits) \
  X(DclStream, "dcl_stream", Bits, Bits) X(DclFunctionBody, "dcl_function_body", Bits, Bits) \
  X(DclFunctionTable, "dcl_function_table", Bits, Bits) \
  X(DclInterface, "dcl_interface", Bits, Bits) \
  X(DclInputControlPointCount, "dcl_input_control_point_count", Bits, Bits) \
  X(DclOutputControlPointCount, "dcl_output_control_point_count", Bits, Bits) \
  X(DclTessellatorDomain, "dcl_tessellator_domain", Bits, Bits) \
  X(DclTessellatorPartitioning, "dcl_tessellator_partitioning", Bits, Bits) \
  X(DclTessellatorOutputPrimitive, "dcl_tessellator_output_primitive", Bits, Bits) \
  X(DclHsMaxTessfactor, "dcl_hs_max_tessfactor", Bits, Bits) \
  X(DclHsForkPhaseInstanceCount, "dcl_hs_fork_phase_instance_count", Bits, Bits) \
  X(DclHsJoinPhaseInstanceCount, "dcl_hs_join_phase_instance_count", Bits, Bits) \
  X(DclThreadGroup, "dcl_thread_group", Bits, Bits) X(DclUavTyped, "dcl_uav_typed", Bits, Bits) \
  X(DclUavRaw, "dcl_uav_raw", Bits, Bits) X(DclUavStructured, "dcl_uav_structured", Bits, Bits) \
  X(DclTgsmRaw, "dcl_tgsm_raw", Bits, Bits) \
  X(DclTgsmStructured, "dcl_tgsm_structured", Bits, Bits) \
  X(DclResourceRaw, "dcl_resource_raw", Bits, Bits) \
  X(DclResourceStructured, "dcl_resource_structured", Bits, Bits) \
  X(LdUavTyped, "ld_uav_typed", Int, Bits) X(StoreUavTyped, "store_uav_typed", Bits, Bits) \
  X(LdRaw, "ld_raw", Int, Bits) X(StoreRaw, "store_raw", Bits, Bits) \
  X(LdStructured, "ld_structured", Int, Bits) X(StoreStructured, "store_structured", Bits, Bits) \
  X(AtomicAnd, "atomic_and", Int, Bits) X(AtomicOr, "atomic_or", Int, Bits) \
  X(AtomicXor, "atomic_xor", Int, Bits) X(AtomicCmpStore, "atomic_cmp_store", Int, Bits) \
  X(AtomicIadd, "atomic_iadd", Int, Bits) X(AtomicImax, "atomic_imax", Int, Bits) \
  X(AtomicImin, "atomic_imin", Int, Bits) X(AtomicUmax, "atomic_umax", Int, Bits) \
  X(AtomicUmin, "atomic_umin", Int, Bits) X(ImmAtomicAlloc, "imm_atomic_alloc", Int, Uint) \
  X(ImmAtomicConsume, "imm_atomic_consume", Int, Uint) \
  X(ImmAtomicIadd, "imm_atomic_iadd", Int, Int) X(ImmAtomicAnd, "imm_atomic_and", Int, Uint) \
  X(ImmAtomicOr, "imm_atomic_or", Int, Uint) X(ImmAtomicXor, "imm_atomic_xor", Int, Uint) \
  X(ImmAtomicExch, "imm_atomic_exch", Int, Uint) \
  X(ImmAtomicCmpExch, "imm_atomic_cmp_exch", Int, Uint) \
  X(ImmAtomicImax, "imm_atomic_imax", Int, Int) X(ImmAtomicImin, "imm_atomic_imin", Int, Int) \
  X(ImmAtomicUmax, "imm_atomic_umax", Int, Uint) X(ImmAtomicUmin, "imm_atomic_umin", Int, Uint) \
  X(Sync, "sync", Bits, Bits) X(Dadd, "dadd", Float, Float) X(Dmax, "dmax", Float, Float) \
  X(Dmin, "dmin", Float, Float) X(Dmul, "dmul", Float, Float) X(Deq, "deq", Float, Bool) \
  X(Dge, "dge", Float, Bool) X(Dlt, "dlt", Float, Bool) X(Dne, "dne", Float, Bool) \
  X(Dmov, "dmov", Float, Float) X(Dmovc, "dmovc", Float, Float) X(Dtof, "dtof", Float, Float) \
  X(Ftod, "ftod", Float, Float) X(EvalSnapped, "eval_snapped", Int, Float) \
  X(EvalSampleIndex, "eval_sample_index", Int, Float) \
  X(EvalCentroid, "eval_centroid", Float, Float) X(DclGsinstances, "dcl_gsinstances", Bits, Bits) \
  X(Abort, "abort", Bits, Bits) X(DebugBreak, "debug_break", Bits, Bits) \
  X(Reserved2, "reserved2", Bits, Bits) X(Ddiv, "ddiv", Float, Float) \
  X(Dfma, "dfma", Float, Float) X(Drcp, "drcp", Float, Float) X(Msad, "msad", Uint, Uint) \
  X(Dtoi, "dtoi", Float, Int) X(Dtou, "dtou", Float, Uint) X(Itod, "itod", Int, Float) \
  X(Utod, "utod", Uint, Float) X(Reserved3, "reserved3", Bits, Bits) \
  X(Gather4S, "gather4_s", Float, Bits) X(Gather4CS, "gather4_c_s", Float, Float) \
  X(Gather4PoS, "gather4_po_s", Float, Bits) X(Gather4PoCS, "gather4_po_c_s", Float, Float) \
  X(LdS, "ld_s", Int, Bits) X(LdMsS, "ld_ms_s", Int, Bits) \
  X(LdUavTypedS, "ld_uav_typed_s", Int, Bits) X(LdRawS, "ld_raw_s", Int, Bits) \
  X(LdStructuredS, "ld_structured_s", Int, Bits) X(SampleLS, "sample_l_s", Float, Float) \
  X(SampleCLzS, "sample_c_lz_s", Float, Float) X(SampleClS, "sample_cl_s", Float, Float) \
  X(SampleBClS, "sample_b_cl_s", Float, Float) X(SampleDClS, "sample_d_cl_s", Float, Float) \
  X(SampleCClS, "sample_c_cl_s", Float, Float) \
  X(CheckAccessFullyMapped, "check_access_fully_mapped", Uint, Bool)
// clang-format on

#define FP_ENUMERATOR(Opcode, name, takes, gives) Opcode,
enum class Opcode : uint8_t { FP_EACH_OPCODE(FP_ENUMERATOR) };
#undef FP_ENUMERATOR

struct OpcodeFacts {
  std::string_view name;
  ir::Number takes;
  ir::Number gives;
};

#define FP_FACTS(Opcode, name, takes, gives) {name, ir::Number::takes, ir::Number::gives},
constexpr OpcodeFacts kOpcodes[]{FP_EACH_OPCODE(FP_FACTS)};
#undef FP_FACTS
#undef FP_EACH_OPCODE

constexpr bool is_between(Opcode opcode, Opcode first, Opcode last) {
  return opcode >= first && opcode <= last;
}

constexpr bool is_declaration(Opcode opcode) {
  return is_between(opcode, Opcode::DclResource, Opcode::DclGlobalFlags) ||
         is_between(opcode, Opcode::DclStream, Opcode::DclResourceStructured) ||
         is_between(opcode, Opcode::HsDecls, Opcode::HsJoinPhase) ||
         opcode == Opcode::DclGsinstances || opcode == Opcode::CustomData;
}

constexpr bool declares_binding(Opcode opcode) {
  return is_between(opcode, Opcode::DclResource, Opcode::DclSampler) ||
         is_between(opcode, Opcode::DclUavTyped, Opcode::DclUavStructured) ||
         is_between(opcode, Opcode::DclResourceRaw, Opcode::DclResourceStructured);
}

}  // namespace fp::dxbc
