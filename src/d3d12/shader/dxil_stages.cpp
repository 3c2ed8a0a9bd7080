// Lowers the operations of dx.op by which a stage takes and hands on its values.
#include "base/error.h"
#include "d3d12/shader/dxil_lowering.h"

namespace fp::dxil {
namespace {

using ir::Code;
using ir::Shelf;
using ir::System;
using ir::Value;

std::optional<System> system_read_by(IntrinsicCall& c) {
  using enum Intrinsic;
  switch (c.which) {
    case ThreadId: return System::Thread + c.fixed(0) % 3;
    case GroupId: return System::Group + c.fixed(0) % 3;
    case ThreadIdInGroup: return System::ThreadInGroup + c.fixed(0) % 3;
    case DomainLocation: return System::Domain + c.fixed(0) % 3;
    case FlattenedThreadIdInGroup: return System::IndexInGroup;
    case SampleIndex: return System::Sample;
    case RenderTargetGetSampleCount: return System::SampleCount;
    case Coverage: return System::Coverage;
    case InnerCoverage: return System::InnerCoverage;
    case GSInstanceID: return System::GeometryInstance;
    case OutputControlPointID: return System::ControlPoint;
    case PrimitiveID: return System::Primitive;
    case ViewID: return System::View;
    case IsHelperLane: return System::IsHelper;
    case StartVertexLocation: return System::FirstVertex;
    case StartInstanceLocation: return System::FirstInstance;
    default: return std::nullopt;
  }
}

// The first three arguments name an element, a row and a column.
const ir::Element& named_element(IntrinsicCall& c, const Declarations::Signature& signature) {
  const auto found = signature.find(c.fixed(0));
  if (found == signature.end() || c.fixed(2) >= found->second.components ||
      found->second.location + c.fixed(2) >= ir::kLocations)
    bad_input("it uses an input or an output that it does not declare");
  return found->second;
}

Lowered take(IntrinsicCall& c, const Declarations::Signature& signature, Code code,
             uint8_t mode = 0, std::vector<Value> more = {}) {
  more.insert(more.begin(), c.arg(1));
  const Value value = c.b.add({.code = code,
                               .width = ir::Width::Word,
                               .mode = mode,
                               .place = named_element(c, signature).location + c.fixed(2),
                               .operands = std::move(more)});
  return {{c.result_type().bits() == 1 ? c.b(Code::Ne, value, c.b.word(0))
                                       : c.v.narrowed(value, c.result_type())}};
}

Lowered evaluate_at(IntrinsicCall& c, ir::Evaluation where, Value first, Value second) {
  return take(c, c.v.declared.inputs, Code::Evaluate, std::to_underlying(where), {first, second});
}

Lowered hand_on(IntrinsicCall& c, const Declarations::Signature& signature,
                std::optional<Shelf> shelf = {}, Value entry = 0) {
  const ir::Element& element = named_element(c, signature);
  ir::Op op{.code = shelf ? Code::Put : Code::Output,
            .mode = std::to_underlying(shelf.value_or(Shelf{})),
            .place = element.location + c.fixed(2),
            .operands = {c.arg(1)}};
  if (shelf) op.operands.push_back(entry);
  op.operands.push_back(element.number == ir::Number::Int ? c.v.with_sign(c.arg(3), c.arg_type(3))
                                                          : c.arg(3));
  c.b.add(std::move(op));
  return {};
}

Lowered put_row(IntrinsicCall& c, Shelf shelf, Value entry, std::span<const Value> values) {
  for (uint32_t place = 0; place < values.size(); ++place)
    c.b.add({.code = Code::Put,
             .mode = std::to_underlying(shelf),
             .place = place,
             .operands = {c.b.word(0), entry, values[place]}});
  return {};
}

Lowered barrier(IntrinsicCall& c, bool waits, bool orders_group, bool orders_resources) {
  c.b.add({.code = Code::Barrier,
           .mode = static_cast<uint8_t>(waits * ir::kWaitsForGroup |
                                        orders_group * ir::kOrdersGroupMemory |
                                        orders_resources * ir::kOrdersResources)});
  return {};
}

}  // namespace

std::optional<Lowered> IntrinsicCall::as_stage_access() {
  using enum Intrinsic;
  const Declarations& declared = v.declared;
  const Stage stage = b.module.stage;
  const Value zero = b.word(0);
  if (const std::optional<System> system = system_read_by(*this))
    return Lowered{{b.system(*system)}};
  switch (which) {
    case Barrier: return barrier(*this, fixed(0) & 1, fixed(0) & 8, fixed(0) & 6);
    case BarrierByMemoryType: return barrier(*this, fixed(1) & 1, fixed(0) & 2, fixed(0) & 1);
    case BarrierByMemoryHandle: return barrier(*this, fixed(1) & 1, false, true);
    default: break;
  }
  // A library declares a signature for each of its functions.
  if (stage == Stage::Library) return std::nullopt;
  switch (which) {
    case LoadInput:
      return stage == Stage::Vertex || stage == Stage::Pixel
                 ? take(*this, declared.inputs, Code::Input)
                 : take(*this, declared.inputs, Code::Fetch, std::to_underlying(Shelf::Vertices),
                        {arg(3)});
    case LoadOutputControlPoint:
      return take(*this, declared.outputs, Code::Fetch, std::to_underlying(Shelf::ControlPoints),
                  {arg(3)});
    case LoadPatchConstant:
      return take(*this, declared.patch, Code::Fetch, std::to_underlying(Shelf::Patch), {zero});
    case EvalCentroid: return evaluate_at(*this, ir::Evaluation::Centroid, zero, zero);
    case EvalSampleIndex: return evaluate_at(*this, ir::Evaluation::Sample, arg(3), zero);
    case EvalSnapped: return evaluate_at(*this, ir::Evaluation::Offset, arg(3), arg(4));
    case AttributeAtVertex: return evaluate_at(*this, ir::Evaluation::Corner, arg(3), zero);
    case StoreOutput: return hand_on(*this, declared.outputs);
    case StorePatchConstant: return hand_on(*this, declared.patch, Shelf::Patch, zero);
    case StoreVertexOutput: return hand_on(*this, declared.outputs, Shelf::MeshVertices, arg(4));
    case StorePrimitiveOutput: return hand_on(*this, declared.patch, Shelf::MeshPrimitives, arg(4));
    case SetMeshOutputCounts: return put_row(*this, Shelf::MeshCounts, zero, args(0, 2));
    case EmitIndices: return put_row(*this, Shelf::MeshIndices, arg(0), args(1, 3));
    case RenderTargetGetSamplePosition:
      return Lowered{b.parts(
          {.code = Code::SamplePosition, .operands = {b.system(System::SampleCount), arg(0)}}, 2)};
    case Discard: b.add({.code = Code::Discard, .operands = {arg(0)}}); return Lowered{};
    case EmitStream:
    case CutStream:
    case EmitThenCutStream:
      if (which != CutStream) b.add({.code = Code::Emit, .place = fixed(0)});
      if (which != EmitStream) b.add({.code = Code::Cut, .place = fixed(0)});
      return Lowered{};
    case GetMeshPayload: {
      const uint64_t size =
          v.program
              .type(v.program.type(call_.type).parts.empty() ? call_.type
                                                             : v.program.type(call_.type).parts[0])
              .size;
      return Lowered{
          .parts = {zero},
          .kind = Lowered::Kind::Pointer,
          .target = b.add_variable({.space = ir::Space::Payload, .name = "payload"}, size)};
    }
    case DispatchMesh:
      if (whole(3).kind != Lowered::Kind::Pointer) return std::nullopt;
      b.add({.code = Code::DispatchMesh, .place = whole(3).target, .operands = args(0, 4)});
      return Lowered{};
    default: return std::nullopt;
  }
}

}  // namespace fp::dxil
