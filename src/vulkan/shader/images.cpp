// Lowers the instructions that sample, read, write and measure images.
#include "vulkan/shader/handles.h"

namespace fp::vk::spirv {
namespace {

using ir::SampleOperand;

// Those that are not given have no parts.
struct ImageOperands {
  Held bias, level, across_x, across_y, offset, offsets, sample, least_level;
  bool has_others = false;
};

ImageOperands image_operands(const Step& s, size_t next) {
  using enum spv::ImageOperandsShift;
  ImageOperands given;
  for (uint32_t mask = next < s.each.size() ? s.each[next++] : 0; mask != 0; mask &= mask - 1) {
    switch (static_cast<spv::ImageOperandsShift>(std::countr_zero(mask))) {
      case Bias: given.bias = s.in(next++); break;
      case Lod: given.level = s.in(next++); break;
      case Grad:
        given.across_x = s.in(next++);
        given.across_y = s.in(next++);
        break;
      case ConstOffset:
      case Offset: given.offset = s.in(next++); break;
      case ConstOffsets:
      case Offsets: given.offsets = s.in(next++); break;
      case Sample: given.sample = s.in(next++); break;
      case MinLod: given.least_level = s.in(next++); break;
      case MakeTexelAvailable:
      case MakeTexelVisible: ++next; break;
      case NonPrivateTexel:
      case VolatileTexel:
      case SignExtend:
      case ZeroExtend:
      case Nontemporal: break;
      default: given.has_others = true;
    }
  }
  return given;
}

class ImageAccess {
 public:
  explicit ImageAccess(const Step& s)
      : s_(s),
        b_(s.b),
        handles_(s.in(0)),
        image_(image_in(*handles_.type)),
        shape_(shape_of(image_)) {}

  Parts run() {
    using enum Op;
    const Op op = s_.each.op;
    if (shape_ == ir::Shape::Unknown) return s_.lacking("images of this shape");
    if (op >= OpImageQueryFormat && op != OpImageQueryLod) return measure();
    if (image_.element->bits == 64) return s_.lacking("texels of 64-bit integers");
    if (op == OpImageFetch || op == OpImageRead || op == OpImageWrite) return move_texel();
    return sample();
  }

 private:
  Parts result_from(std::span<const Value> channels) const {
    return s_.for_each_part(
        [&](size_t i) { return fitted(b_, channels[i % channels.size()], s_.scalar()); });
  }

  Value whole_or_zero(const Held& given) const {
    return given.parts.empty() ? b_.word(0) : resized(b_, given[0], Width::Word);
  }

  Parts measure() const {
    const Op op = s_.each.op;
    if (op < Op::OpImageQuerySizeLod) return s_.lacking("the instruction " + name_of(op));
    const Value mip = whole_or_zero(op == Op::OpImageQuerySizeLod ? s_.in(1) : Held());
    const Parts parts =
        b_.parts({.code = Code::Size, .shape = shape_, .operands = {handles_[0], mip}}, 5);
    std::array sizes = ir::listed_size(b_, shape_, parts);
    if (op == Op::OpImageQueryLevels) sizes[0] = parts[std::to_underlying(ir::SizePart::Mips)];
    if (op == Op::OpImageQuerySamples) sizes[0] = parts[std::to_underlying(ir::SizePart::Samples)];
    for (Value& size : sizes) size = resized(b_, size, width_for(s_.scalar()));
    return result_from(sizes);
  }

  Parts move_texel() const {
    const bool writes = s_.each.op == Op::OpImageWrite;
    const ImageOperands given = image_operands(s_, writes ? 3 : 2);
    if (given.has_others || (writes && !given.level.parts.empty()))
      return s_.lacking("one of the operands of " + name_of(s_.each.op));
    const auto [x, y, z] = texel_place(s_.l, image_, s_.in(1), given.offset);
    ir::Op op{.code = writes ? Code::TexelStore : Code::TexelLoad,
              .shape = shape_,
              .operands = {handles_[0], x, y, z, whole_or_zero(given.sample)}};
    if (!writes) {
      op.operands.push_back(whole_or_zero(given.level));
      return result_from(b_.parts(std::move(op), 4));
    }
    const Held texel = s_.in(2);
    for (size_t i = 0; i < 4; ++i)
      op.operands.push_back(i < texel.parts.size() ? widened(b_, texel[i], texel.scalar())
                                                   : b_.word(0));
    b_.add(std::move(op));
    return {};
  }

  Parts sample() const {
    using enum Op;
    const Op code = s_.each.op;
    const bool gathers = code == OpImageGather || code == OpImageDrefGather;
    const bool projects = code >= OpImageSampleProjImplicitLod && code < OpImageFetch;
    const bool compares = code == OpImageDrefGather || code == OpImageSampleDrefImplicitLod ||
                          code == OpImageSampleDrefExplicitLod ||
                          code == OpImageSampleProjDrefImplicitLod ||
                          code == OpImageSampleProjDrefExplicitLod;
    const ImageOperands given = image_operands(s_, gathers || compares ? 3 : 2);
    if (given.has_others || (gathers && given.level.parts.size() + given.bias.parts.size() > 0))
      return s_.lacking("one of the operands of " + name_of(code));

    const Held coordinates = s_.in(1);
    const auto projected = [&](Value value) {
      return projects ? b_(Code::FDiv, value, coordinates[ir::axes_of(shape_)]) : value;
    };
    Parts place(4, b_.word(0));
    for (size_t i = 0; i < ir::axes_of(shape_); ++i) place[i] = projected(coordinates[i]);
    if (ir::is_array(shape_) && code != OpImageQueryLod)
      place[ir::axes_of(shape_)] = coordinates[ir::axes_of(shape_)];
    ir::Op op = ir::sample_at(b_, shape_, handles_[0], handles_[1], place);
    op.compares = compares;
    if (compares) op.operands[SampleOperand::Reference] = projected(s_.in(2)[0]);
    if (code == OpImageGather) op.place = s_.fixed(2) % 4;
    op.mode = std::to_underlying(gathers                         ? ir::Sampling::Gather
                                 : code == OpImageQueryLod       ? ir::Sampling::LevelOfDetail
                                 : !given.level.parts.empty()    ? ir::Sampling::Level
                                 : !given.across_x.parts.empty() ? ir::Sampling::Gradient
                                                                 : ir::Sampling::Implicit);
    const auto put = [&](size_t first, size_t most, const Held& operand) {
      std::ranges::copy(operand.parts | std::views::take(most), op.operands.begin() + first);
    };
    put(SampleOperand::Level, 1, given.bias);
    put(SampleOperand::Level, 1, given.level);
    put(SampleOperand::Clamp, 1, given.least_level);
    put(SampleOperand::AcrossX, 3, given.across_x);
    put(SampleOperand::AcrossY, 3, given.across_y);
    for (size_t axis = 0; axis < std::min<size_t>(given.offset.parts.size(), 3); ++axis)
      op.operands[SampleOperand::Offset + axis] = checked_offset(given.offset, axis, gathers);
    return result_from(given.offsets.parts.empty() ? b_.parts(std::move(op), 4)
                                                   : gather_apart(op, given.offsets));
  }

  // Each texel is the first of its own footprint, which a gather gives last.
  Parts gather_apart(ir::Op op, const Held& offsets) const {
    Parts texels;
    for (size_t texel = 0; texel < 4; ++texel) {
      for (size_t axis = 0; axis < 2; ++axis)
        op.operands[SampleOperand::Offset + axis] = checked_offset(offsets, texel * 2 + axis, true);
      texels.push_back(b_.parts(op, 4).back());
    }
    return texels;
  }

  // The executor takes only the low bits, as Direct3D does. A Vulkan device may allow more.
  Value checked_offset(const Held& offsets, size_t index, bool gathers) const {
    const Value offset =
        resized(b_, signed_value(b_, offsets[index], offsets.scalar()), Width::Word);
    const uint32_t reach = gathers ? 32 : 8;
    const Value from_least = b_(Code::Add, offset, b_.word(reach));
    if (b_.module.constant(from_least).value_or(UINT64_MAX) >= 2 * reach)
      only_if(b_, b_(Code::ULe, b_.word(2 * reach), from_least), [&] {
        b_.opaque(text("texel offsets outside -{} to {}", reach, reach - 1), ir::Effect::None, {});
      });
    return offset;
  }

  const Step& s_;
  ir::Builder& b_;
  const Held handles_;
  const Type& image_;
  const ir::Shape shape_;
};

}  // namespace

std::optional<Parts> lower_image(const Step& s) {
  const Op op = s.each.op;
  if (op == Op::OpSampledImage) return Parts{s.in(0)[0], s.in(1)[0]};
  if (op == Op::OpImage) return Parts{s.in(0)[0]};
  if (op < Op::OpImageSampleImplicitLod || op > Op::OpImageQuerySamples) return std::nullopt;
  return ImageAccess(s).run();
}

}  // namespace fp::vk::spirv
