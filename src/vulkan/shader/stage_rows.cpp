#include "vulkan/shader/stage_rows.h"

namespace fp::vk::spirv {
namespace {

using ir::System;
using spv::BuiltIn;

struct SpareRow {
  BuiltIn built_in{};
  System system{};
  uint32_t first = 0;  // From the first spare location.
  uint32_t words = 1;
};

// All stages agree on these. Those that overlap are never in one list.
constexpr SpareRow kSpareRows[]{
    {BuiltIn::Position, System::Position, 0, 4},
    {BuiltIn::FragCoord, System::Position, 0, 4},
    {BuiltIn::ClipDistance, System::ClipDistance, 4, 8},
    {BuiltIn::CullDistance, System::CullDistance, 12, 8},
    {BuiltIn::Layer, System::Layer, 20},
    {BuiltIn::ViewportIndex, System::Viewport, 21},
    {BuiltIn::PrimitiveId, System::Primitive, 22},
    {BuiltIn::PointSize, System::None, 23},
    {BuiltIn::BaryCoordKHR, System::Barycentrics, 24, 3},
    {BuiltIn::FrontFacing, System::FrontFacing, 27},
    {BuiltIn::BaryCoordNoPerspKHR, System::Barycentrics, 28, 3},
    {BuiltIn::SampleId, System::Sample, 31},
    {BuiltIn::FragDepth, System::Depth, 0},
    {BuiltIn::SampleMask, System::Coverage, 1},
    {BuiltIn::FragStencilRefEXT, System::StencilReference, 2},
    {BuiltIn::TessLevelOuter, System::EdgeFactor, 0, 4},
    {BuiltIn::TessLevelInner, System::InsideFactor, 4, 2},
};

// It starts with its row, or its built-in, and ends with that word.
std::optional<ir::Element> element_up_to(const Slot& slot, uint32_t place, bool is_target) {
  if (!slot.built_in) {
    if (place / 4 >= ir::kFirstSpareRow) return std::nullopt;
    return ir::Element{.semantic = std::string(kLocationSemantic),
                       .index = place / 4,
                       .system = is_target ? System::Target : System::None,
                       .location = place / 4 * 4,
                       .components = place % 4 + 1};
  }
  const SpareRow* row = std::ranges::find(kSpareRows, *slot.built_in, &SpareRow::built_in);
  if (row == std::end(kSpareRows) || place >= row->words) return std::nullopt;
  // Each factor of a patch is an element of its own.
  const uint32_t run =
      row->system == System::EdgeFactor || row->system == System::InsideFactor ? 1 : 4;
  return ir::Element{.semantic = name_of("BuiltIn", std::to_underlying(row->built_in)),
                     .index = place / run,
                     .system = row->system,
                     .location = ir::kFirstSpareRow * 4 + row->first + place / run * run,
                     .components = place % run + 1};
}

Value spare_input(Lowering& l, BuiltIn which, uint32_t index, Op scalar = Op::OpTypeInt) {
  const Type type{.op = scalar};
  const Slot slot{.type = &type,
                  .built_in = which,
                  .place = index,

                  .at_sample = which == BuiltIn::FragCoord && l.runs_for_each_sample};
  const std::optional<uint32_t> location = location_for(l, slot, {});
  if (!location) return l.b.opaque(slot_name(slot), ir::Effect::None, {}, Width::Word);
  return l.b.add(
      {.code = Code::Input, .width = Width::Word, .place = *location, .operands = {l.b.word(0)}});
}

std::optional<Value> pixel_built_in(Lowering& l, BuiltIn which, uint32_t index) {
  using enum BuiltIn;
  ir::Builder& b = l.b;
  switch (which) {
    case FragCoord: {
      const Value value = spare_input(l, which, index, Op::OpTypeFloat);
      return index == 3 ? b(Code::FDiv, b.real(1), value) : value;
    }

    case FrontFacing: return spare_input(l, which, index, Op::OpTypeBool);
    case Layer:
    case ViewportIndex:
    case PrimitiveId:
    case SampleId: return spare_input(l, which, index);
    case SamplePosition: {
      const Parts from_centre =
          b.parts({.code = Code::SamplePosition,
                   .operands = {b.system(System::SampleCount), spare_input(l, SampleId, 0)}},
                  2);
      return b(Code::FAdd, from_centre[index % 2], b.real(0.5));
    }
    case SampleMask: {
      if (index > 0) return b.word(0);
      const Value covered = b.system(System::Coverage);
      if (!l.runs_for_each_sample) return covered;
      return b(Code::And, covered, b(Code::Shl, b.word(1), spare_input(l, SampleId, 0)));
    }
    case HelperInvocation: return b.system(System::IsHelper);
    case FullyCoveredEXT: return b(Code::Ne, b.system(System::InnerCoverage), b.word(0));
    default: return std::nullopt;
  }
}

Value lane_mask(ir::Builder& b, BuiltIn which, uint32_t index) {
  using enum Code;
  if (index > 1) return b.word(0);
  const Value own = b(Shl, b.wide(1), resized(b, b.system(ir::System::Lane), Width::Wide));
  const Value below = b(Sub, own, b.wide(1)), up_to = b(Or, below, own);
  const Value spare = b(Sub, b.word(64), b.system(ir::System::LaneCount));
  const Value all = b(UShr, b.wide(UINT64_MAX), resized(b, spare, Width::Wide));
  return ir::split_words(b, which == BuiltIn::SubgroupEqMask   ? own
                            : which == BuiltIn::SubgroupLtMask ? below
                            : which == BuiltIn::SubgroupLeMask ? up_to
                            : which == BuiltIn::SubgroupGeMask ? b(Xor, all, below)
                                                               : b(Xor, all, up_to))[index];
}

std::optional<Value> common_built_in(Lowering& l, BuiltIn which, uint32_t index) {
  using enum BuiltIn;
  ir::Builder& b = l.b;
  const uint32_t axis = index % 3;
  const auto given = [&](size_t offset) { return l.call_constant(kCallSlot, b.word(offset)); };
  const auto sum = [&](System first, System second) {
    const Value base = b.system(first);
    return b(Code::Add, base, b.system(second));
  };
  switch (which) {
    case VertexIndex: return sum(System::FirstVertex, System::Vertex);
    case InstanceIndex: return sum(System::FirstInstance, System::Instance);
    case BaseVertex: return b.system(System::FirstVertex);
    case BaseInstance: return b.system(System::FirstInstance);
    case DrawIndex: return given(offsetof(CallConstants, draw_index));
    case PatchVertices: return given(offsetof(CallConstants, patch_vertices));
    case NumWorkgroups: return given(offsetof(CallConstants, groups) + axis * kWord);
    case DeviceIndex: return b.word(0);
    case ViewIndex: return b.system(System::View);
    case PrimitiveId: return b.system(System::Primitive);
    case InvocationId:
      return b.system(b.module.stage == Stage::Hull ? System::ControlPoint
                                                    : System::GeometryInstance);
    case TessCoord: return b.system(System::Domain + axis);
    case WorkgroupSize: return b.word(b.module.group[axis]);
    case WorkgroupId: return b.system(System::Group + axis);
    case LocalInvocationId: return b.system(System::ThreadInGroup + axis);
    case GlobalInvocationId: return b.system(System::Thread + axis);
    case LocalInvocationIndex: return b.system(System::IndexInGroup);
    case SubgroupSize: return b.system(System::LaneCount);
    case SubgroupLocalInvocationId: return b.system(System::Lane);
    case SubgroupId: {
      // In squares, the lanes are not in the order of the threads.
      if (l.has_square_quads) return std::nullopt;
      const Value thread = b.system(System::IndexInGroup);
      const Value first = b(Code::Sub, thread, b.system(System::Lane));
      return b(Code::UDiv, first, b.system(System::LaneCount));
    }
    case NumSubgroups: {
      const auto [x, y, z] = b.module.group;
      const Value lanes = b.system(System::LaneCount);
      return b(Code::UDiv, b(Code::Add, lanes, b.word(x * y * z - 1)), lanes);
    }
    case SubgroupEqMask:
    case SubgroupGeMask:
    case SubgroupGtMask:
    case SubgroupLeMask:
    case SubgroupLtMask: return lane_mask(b, which, index);
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<uint32_t> location_for(Lowering& l, const Slot& slot, const Port& port,
                                     uint32_t word) {
  ir::Module& module = l.b.module;
  std::optional<ir::Element> wanted = element_up_to(slot, slot.place + word + port.blend_index * 4,
                                                    port.is_output && module.stage == Stage::Pixel);
  if (!wanted) return std::nullopt;
  const uint32_t location = wanted->location + wanted->components - 1;
  wanted->number = slot.type->bits == 64 ? ir::Number::Uint : number_for(*slot.type);
  wanted->stream = slot.stream;
  wanted->interpolation = slot.is_flat || wanted->number != ir::Number::Float
                              ? ir::Interpolation::Flat
                          : slot.is_linear || slot.built_in == BuiltIn::BaryCoordNoPerspKHR
                              ? ir::Interpolation::Linear
                              : ir::Interpolation::Perspective;
  wanted->spot = slot.at_sample     ? ir::Spot::Sample
                 : slot.at_centroid ? ir::Spot::Centroid
                                    : ir::Spot::Centre;
  std::vector<ir::Element>& all = slot.of_patch    ? module.patch
                                  : port.is_output ? module.outputs
                                                   : module.inputs;
  l.spend(all.size() / 16);
  const auto key = [](const ir::Element& each) { return std::pair(each.location, each.stream); };
  auto known = std::ranges::lower_bound(all, key(*wanted), {}, key);
  if (known == all.end() || key(*known) != key(*wanted)) known = all.insert(known, *wanted);
  known->components = std::max(known->components, wanted->components);
  // A row has one way to be interpolated.
  if (module.stage == Stage::Pixel && !port.is_output &&
      (known->interpolation != wanted->interpolation || known->spot != wanted->spot))
    l.lacks("a location whose components are interpolated in different ways");
  return location;
}

Value read_built_in(Lowering& l, BuiltIn which, uint32_t index) {
  std::optional<Value> value;
  if (l.b.module.stage == Stage::Pixel) value = pixel_built_in(l, which, index);
  if (!value) value = common_built_in(l, which, index);
  return value ? *value
               : l.b.opaque(slot_name({.built_in = which}), ir::Effect::None, {}, Width::Word);
}

std::string slot_name(const Slot& slot) {
  return slot.built_in ? "the built-in " + name_of("BuiltIn", std::to_underlying(*slot.built_in))
                       : text("locations past {}", ir::kFirstSpareRow - 1);
}

}  // namespace fp::vk::spirv
