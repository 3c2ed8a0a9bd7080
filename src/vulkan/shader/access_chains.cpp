// Moves a pointer to a part of what it leads to.
#include "vulkan/shader/pointers.h"

namespace fp::vk::spirv {
namespace {

class ChainFollower {
 public:
  ChainFollower(Lowering& l, Held base)
      : l_(l), b_(l.b), pointer_(std::move(base)), type_(&l.declared.pointee(*pointer_.type)) {}

  // To another element of the array in which it lies.
  void step_aside(const Held& index) {
    if (b_.module.constant(index[0]) == 0) return;
    if (is_laid_out() && pointer_.type->stride != 0) return advance(index, pointer_.type->stride);
    if (pointer_.home() == Home::Registers || pointer_.home() == Home::Memory)
      return advance(index, type_->scalars);
    l_.lacks("a step from a pointer that has no stride");
  }

  void step_in(const Held& index) {
    if (type_->is(Op::OpTypeStruct)) return enter_member(index);
    if (!type_->is_series()) bad_input("it takes a part of its type %{}", type_->id);
    const Type& series = *std::exchange(type_, type_->element);
    Target& target = pointer_.target;
    if (pointer_.home() == Home::Descriptors) {
      const Value before = b_(Code::Mul, pointer_[1], b_.word(series.count));
      pointer_.parts[1] = b_(Code::Add, before, offset_for(index, Width::Word));
      enter_buffer(l_, pointer_, *type_);
    } else if (std::exchange(target.at_vertices, false)) {
      pointer_.parts[1] = offset_for(index, Width::Word);
    } else if (is_laid_out()) {
      const uint32_t stride = stride_in(series, target);
      if (stride == 0) l_.lacks("an array or a matrix that has no stride");
      advance(index, stride);
      target.in_matrix = series.is(Op::OpTypeMatrix);
      if (series.is(Op::OpTypeVector)) target.matrix = {};
    } else {
      advance(index, type_->scalars);
      widen_choices(b_.module.constant(index[0]), series.count);
    }
  }

  Held finished(const Type& type) {
    if (type.is_address() != pointer_.type->is_address() || !type.is_pointer())
      bad_input("one of its access chains has a wrong type");
    pointer_.type = &type;
    return std::move(pointer_);
  }

 private:
  bool is_laid_out() const {
    return pointer_.home() >= Home::Constants && pointer_.home() <= Home::Address;
  }

  Value offset_for(const Held& index, Width width) {
    return resized(b_, signed_value(b_, index[0], index.scalar()), width, /*is_signed=*/true);
  }

  void advance(const Held& index, uint64_t stride) {
    const Width width = b_.width_of(pointer_[0]);
    const Value offset = b_(Code::Mul, offset_for(index, width), b_.constant(stride, width));
    pointer_.parts[0] = b_(Code::Add, pointer_[0], offset);
  }

  void enter_member(const Held& index) {
    const std::optional<uint64_t> place = b_.module.constant(index[0]);
    if (!place || *place >= type_->members.size())
      bad_input("it takes a member that its struct %{} lacks", type_->id);
    const Member& member = type_->members[*place];
    const uint64_t offset = is_laid_out() ? member.offset : member.first_scalar;
    const Value first = pointer_[0];
    pointer_.parts[0] = b_(Code::Add, first, b_.constant(offset, b_.width_of(first)));
    for (uint32_t& choice : pointer_.target.choices) choice += offset;
    if (is_laid_out()) pointer_.target.matrix = member.matrix;
    type_ = member.type;
  }

  void widen_choices(std::optional<uint64_t> index, uint32_t count) {
    std::vector<uint32_t> all;
    for (const uint32_t choice : pointer_.target.choices) {
      l_.spend(count);
      for (uint32_t each = 0; each < count; ++each) {
        if (index.value_or(each) == each) all.push_back(choice + each * type_->scalars);
      }
    }
    pointer_.target.choices = std::move(all);
  }

  Lowering& l_;
  ir::Builder& b_;
  Held pointer_;
  const Type* type_;
};

}  // namespace

uint32_t stride_in(const Type& series, const Target& target) {
  if (series.is_array()) return series.stride;
  const auto [stride, by_rows] = target.matrix;
  const uint32_t size = extent_of(series.innermost());
  if (series.is(Op::OpTypeMatrix)) return by_rows ? size : stride;
  return target.in_matrix && by_rows ? stride : size;
}

Held follow_chain(const Step& s) {
  Held base = s.in(0);
  if (base.home() == Home::Unknown || base.home() == Home::Texel)
    return {.type = &s.type(), .parts = Parts(s.type().is_address() ? 1 : 2, base[0])};
  ChainFollower follower(s.l, std::move(base));
  size_t next = 1;
  if (s.each.op == Op::OpPtrAccessChain || s.each.op == Op::OpInBoundsPtrAccessChain)
    follower.step_aside(s.in(next++));
  while (next < s.each.size()) follower.step_in(s.in(next++));
  return follower.finished(s.type());
}

}  // namespace fp::vk::spirv
