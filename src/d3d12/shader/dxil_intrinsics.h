// The operations that DXIL calls as dx.op, up to shader model 6.8, in the order of their numbers.
#pragma once

#include <cstdint>
#include <string_view>

namespace fp::dxil {

// clang-format off
#define FP_EACH_INTRINSIC(X) \
  X(TempRegLoad) X(TempRegStore) X(MinPrecXRegLoad) X(MinPrecXRegStore) X(LoadInput) \
  X(StoreOutput) X(FAbs) X(Saturate) X(IsNan) X(IsInf) X(IsFinite) X(IsNormal) X(Cos) X(Sin) \
  X(Tan) X(Acos) X(Asin) X(Atan) X(Hcos) X(Hsin) X(Htan) X(Exp) X(Frc) X(Log) X(Sqrt) X(Rsqrt) \
  X(RoundNearest) X(RoundDown) X(RoundUp) X(RoundTowardZero) X(Bfrev) X(Countbits) X(FirstbitLo) \
  X(FirstbitHi) X(FirstbitSHi) X(FMax) X(FMin) X(IMax) X(IMin) X(UMax) X(UMin) X(IMul) X(UMul) \
  X(UDiv) X(UAddc) X(USubb) X(FMad) X(Fma) X(IMad) X(UMad) X(Msad) X(Ibfe) X(Ubfe) X(Bfi) X(Dot2) \
  X(Dot3) X(Dot4) X(CreateHandle) X(CBufferLoad) X(CBufferLoadLegacy) X(Sample) X(SampleBias) \
  X(SampleLevel) X(SampleGrad) X(SampleCmp) X(SampleCmpLevelZero) X(TextureLoad) X(TextureStore) \
  X(BufferLoad) X(BufferStore) X(BufferUpdateCounter) X(CheckAccessFullyMapped) X(GetDimensions) \
  X(TextureGather) X(TextureGatherCmp) X(Texture2DMSGetSamplePosition) \
  X(RenderTargetGetSamplePosition) X(RenderTargetGetSampleCount) X(AtomicBinOp) \
  X(AtomicCompareExchange) X(Barrier) X(CalculateLOD) X(Discard) X(DerivCoarseX) X(DerivCoarseY) \
  X(DerivFineX) X(DerivFineY) X(EvalSnapped) X(EvalSampleIndex) X(EvalCentroid) X(SampleIndex) \
  X(Coverage) X(InnerCoverage) X(ThreadId) X(GroupId) X(ThreadIdInGroup) \
  X(FlattenedThreadIdInGroup) X(EmitStream) X(CutStream) X(EmitThenCutStream) X(GSInstanceID) \
  X(MakeDouble) X(SplitDouble) X(LoadOutputControlPoint) X(LoadPatchConstant) X(DomainLocation) \
  X(StorePatchConstant) X(OutputControlPointID) X(PrimitiveID) X(CycleCounterLegacy) \
  X(WaveIsFirstLane) X(WaveGetLaneIndex) X(WaveGetLaneCount) X(WaveAnyTrue) X(WaveAllTrue) \
  X(WaveActiveAllEqual) X(WaveActiveBallot) X(WaveReadLaneAt) X(WaveReadLaneFirst) \
  X(WaveActiveOp) X(WaveActiveBit) X(WavePrefixOp) X(QuadReadLaneAt) X(QuadOp) X(BitcastI16toF16) \
  X(BitcastF16toI16) X(BitcastI32toF32) X(BitcastF32toI32) X(BitcastI64toF64) X(BitcastF64toI64) \
  X(LegacyF32ToF16) X(LegacyF16ToF32) X(LegacyDoubleToFloat) X(LegacyDoubleToSInt32) \
  X(LegacyDoubleToUInt32) X(WaveAllBitCount) X(WavePrefixBitCount) X(AttributeAtVertex) X(ViewID) \
  X(RawBufferLoad) X(RawBufferStore) X(InstanceID) X(InstanceIndex) X(HitKind) X(RayFlags) \
  X(DispatchRaysIndex) X(DispatchRaysDimensions) X(WorldRayOrigin) X(WorldRayDirection) \
  X(ObjectRayOrigin) X(ObjectRayDirection) X(ObjectToWorld) X(WorldToObject) X(RayTMin) \
  X(RayTCurrent) X(IgnoreHit) X(AcceptHitAndEndSearch) X(TraceRay) X(ReportHit) X(CallShader) \
  X(CreateHandleForLib) X(PrimitiveIndex) X(Dot2AddHalf) X(Dot4AddI8Packed) X(Dot4AddU8Packed) \
  X(WaveMatch) X(WaveMultiPrefixOp) X(WaveMultiPrefixBitCount) X(SetMeshOutputCounts) \
  X(EmitIndices) X(GetMeshPayload) X(StoreVertexOutput) X(StorePrimitiveOutput) X(DispatchMesh) \
  X(WriteSamplerFeedback) X(WriteSamplerFeedbackBias) X(WriteSamplerFeedbackLevel) \
  X(WriteSamplerFeedbackGrad) X(AllocateRayQuery) X(RayQueryTraceRayInline) X(RayQueryProceed) \
  X(RayQueryAbort) X(RayQueryCommitNonOpaqueTriangleHit) X(RayQueryCommitProceduralPrimitiveHit) \
  X(RayQueryCommittedStatus) X(RayQueryCandidateType) X(RayQueryCandidateObjectToWorld3x4) \
  X(RayQueryCandidateWorldToObject3x4) X(RayQueryCommittedObjectToWorld3x4) \
  X(RayQueryCommittedWorldToObject3x4) X(RayQueryCandidateProceduralPrimitiveNonOpaque) \
  X(RayQueryCandidateTriangleFrontFace) X(RayQueryCommittedTriangleFrontFace) \
  X(RayQueryCandidateTriangleBarycentrics) X(RayQueryCommittedTriangleBarycentrics) \
  X(RayQueryRayFlags) X(RayQueryWorldRayOrigin) X(RayQueryWorldRayDirection) X(RayQueryRayTMin) \
  X(RayQueryCandidateTriangleRayT) X(RayQueryCommittedRayT) X(RayQueryCandidateInstanceIndex) \
  X(RayQueryCandidateInstanceID) X(RayQueryCandidateGeometryIndex) \
  X(RayQueryCandidatePrimitiveIndex) X(RayQueryCandidateObjectRayOrigin) \
  X(RayQueryCandidateObjectRayDirection) X(RayQueryCommittedInstanceIndex) \
  X(RayQueryCommittedInstanceID) X(RayQueryCommittedGeometryIndex) \
  X(RayQueryCommittedPrimitiveIndex) X(RayQueryCommittedObjectRayOrigin) \
  X(RayQueryCommittedObjectRayDirection) X(RayQueryGeometryIndex) \
  X(RayQueryCandidateInstanceContributionToHitGroupIndex) \
  X(RayQueryCommittedInstanceContributionToHitGroupIndex) X(AnnotateHandle) \
  X(CreateHandleFromBinding) X(CreateHandleFromHeap) X(Unpack4x8) X(Pack4x8) X(IsHelperLane) \
  X(QuadVote) X(TextureGatherRaw) X(SampleCmpLevel) X(TextureStoreSample) X(WaveMatrixAnnotate) \
  X(WaveMatrixDepth) X(WaveMatrixFill) X(WaveMatrixLoadRawBuf) X(WaveMatrixLoadGroupShared) \
  X(WaveMatrixStoreRawBuf) X(WaveMatrixStoreGroupShared) X(WaveMatrixMultiply) \
  X(WaveMatrixMultiplyAccumulate) X(WaveMatrixScalarOp) X(WaveMatrixSumAccumulate) \
  X(WaveMatrixAdd) X(AllocateNodeOutputRecords) X(GetNodeRecordPtr) X(IncrementOutputCount) \
  X(OutputComplete) X(GetInputRecordCount) X(FinishedCrossGroupSharing) X(BarrierByMemoryType) \
  X(BarrierByMemoryHandle) X(BarrierByNodeRecordHandle) X(CreateNodeOutputHandle) \
  X(IndexNodeHandle) X(AnnotateNodeHandle) X(CreateNodeInputRecordHandle) \
  X(AnnotateNodeRecordHandle) X(NodeOutputIsValid) X(GetRemainingRecursionLevels) \
  X(SampleCmpGrad) X(SampleCmpBias) X(StartVertexLocation) X(StartInstanceLocation)
// clang-format on

#define FP_ENUMERATOR(name) name,
enum class Intrinsic : uint16_t { FP_EACH_INTRINSIC(FP_ENUMERATOR) Newer };
#undef FP_ENUMERATOR

#define FP_NAME(name) #name,
constexpr std::string_view kIntrinsicNames[]{FP_EACH_INTRINSIC(FP_NAME)};
#undef FP_NAME
#undef FP_EACH_INTRINSIC

}  // namespace fp::dxil
