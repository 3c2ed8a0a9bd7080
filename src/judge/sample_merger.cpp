#include "judge/sample_merger.h"

#include "cpu/merger.h"

namespace fp::judge {
namespace {

struct Outcomes {
  bool can_pass = false;
  bool can_fail = false;
};

Outcomes outcomes_of(cpu::Comparison comparison, const Ranks& given, const Ranks& stored) {
  const bool is_unknown = either(given.doubt, stored.doubt) != Doubt::None;
  Outcomes all;
  const auto consider = [&](bool is_possible, int order) {
    if (is_possible || is_unknown)
      (cpu::holds(comparison, order, 0) ? all.can_pass : all.can_fail) = true;
  };
  consider(given.least < stored.most, -1);
  consider(given.least <= stored.most && stored.least <= given.most, 0);
  consider(given.most > stored.least, 1);
  return all;
}

Cover covered_by(const Shaded& shaded, uint32_t sample) {
  Cover cover = shaded.stays;
  if (shaded.coverage) {
    const std::optional<uint32_t> mask = shaded.coverage->word();
    cover = std::min(cover, !mask                          ? Cover::Maybe
                            : cpu::has_lane(*mask, sample) ? Cover::Yes
                                                           : Cover::No);
  } else if (shaded.alpha) {
    // Which samples an alpha between 0 and 1 keeps is left to the GPU.
    const Span alpha = shaded.alpha->is_unknown()
                           ? Span{0, 1}
                           : Arithmetic::clamped(shaded.alpha->real(), 0, 1).span;
    cover = std::min(cover, alpha.most == 0    ? Cover::No
                            : alpha.least == 1 ? Cover::Yes
                                               : Cover::Maybe);
  }
  return cover;
}

}  // namespace

SampleMerger::SampleMerger(const cpu::Draw& draw, JudgedTarget target, const Precision& precision)
    : draw_(draw),
      tests_(draw.pipeline->tests),
      target_(target),
      precision_(precision),
      layout_(Layout::of(*target.view->codec)),
      has_stencil_(draw.stencil && tests_.tests_stencil) {
  if (draw.depth && (tests_.tests_depth || tests_.tests_bounds))
    depth_ = Layout::of(*draw.depth->codec).channels.data();
  writes_depth_ = depth_ && tests_.tests_depth && tests_.writes_depth && !draw.depth_is_read_only;
  const cpu::Shader* shader = draw.pipeline->shader(Stage::Pixel);
  tests_early_ = shader && shader->module.tests_early;
  if (shader && target.slot && draw.pipeline->blends[*target.slot].write_mask != 0 &&
      std::ranges::any_of(shader->module.outputs, [&](const ir::Element& each) {
        return each.system == ir::System::Target && each.location / 4 == target.slot;
      }))
    blender_.emplace(draw.pipeline->blends[*target.slot], layout_, draw.blend_factor, precision);
}

bool SampleMerger::has_effect() const { return blender_ || writes_depth_ || has_stencil_; }

void SampleMerger::start(Sample& sample, cpu::SamplePlace place) const {
  sample.layout = &layout_;
  if (sample.states.empty())
    sample.states.push_back({.value = layout_.read(cpu::texel_in(*target_.view, place))});
  if (depth_) sample.depth = cpu::texel_in(*draw_.depth, place);
  if (has_stencil_) sample.stencil = cpu::texel_in(*draw_.stencil, place);
  for (Possible& state : sample.states) {
    if (depth_ && !state.depth)
      state.depth = target_.view == draw_.depth ? state.value[0] : depth_->read(sample.depth);
    if (has_stencil_ && !state.stencil) state.stencil = {*sample.stencil, *sample.stencil};
  }
}

bool SampleMerger::surely_fails(Sample& sample, cpu::SamplePlace place, Span depth) const {
  if (!depth_ || !tests_.tests_depth || has_stencil_ ||
      tests_.comparison == cpu::Comparison::NotEqual)
    return false;
  start(sample, place);
  const Ranks given = depth_->stored(Bounds::within(depth), precision_);
  return std::ranges::none_of(sample.states, [&](const Possible& state) {
    return outcomes_of(tests_.comparison, given, *state.depth).can_pass;
  });
}

void SampleMerger::leave(Possible state, const Fragment& fragment, const Shaded& shaded,
                         cpu::StencilChange change, Sample& into) const {
  const uint8_t mask = tests_.faces[!fragment.is_front].write_mask;
  if (has_stencil_ && !draw_.stencil_is_read_only && change != cpu::StencilChange::Keep) {
    const std::optional<uint32_t> reference =
        shaded.reference ? shaded.reference->word() : draw_.stencil_references[!fragment.is_front];
    const auto before = static_cast<uint8_t>(state.stencil->least);
    state.stencil->least = state.stencil->most =
        before ^ ((before ^ cpu::changed_stencil(change, before, reference.value_or(0))) & mask);
    if (!reference) state.stencil->doubt = Doubt::Ways;
  }
  if (target_.view == draw_.depth && state.depth) state.value[0] = *state.depth;
  if (target_.view == draw_.stencil && state.stencil) state.value[0] = *state.stencil;
  into.admit(state);
}

void SampleMerger::test(Possible state, const Fragment& fragment, const Shaded& shaded, bool writes,
                        Sample& into) const {
  const cpu::StencilFace& face = tests_.faces[!fragment.is_front];
  // A test whose inputs are not known goes both ways, and neither is known to be allowed.
  const auto fork = [&](Outcomes outcomes, Doubt on_pass, Doubt on_fail,
                        cpu::StencilChange change) {
    const bool goes_both_ways = outcomes.can_pass && outcomes.can_fail;
    Possible failed = state;
    if (goes_both_ways) {
      failed.doubt = either(state.doubt, on_fail);
      state.doubt = either(state.doubt, on_pass);
    }
    if (outcomes.can_fail) leave(failed, fragment, shaded, change, into);
    return outcomes.can_pass;
  };
  if (depth_ && tests_.tests_bounds) {
    const auto to_end = [&](float end, cpu::Comparison comparison) {
      return fork(
          outcomes_of(comparison, depth_->stored(Bounds::of(end), precision_), *state.depth),
          state.depth->doubt, state.depth->doubt, cpu::StencilChange::Keep);
    };
    if (!to_end(draw_.depth_bounds[0], cpu::Comparison::LessEqual) ||
        !to_end(draw_.depth_bounds[1], cpu::Comparison::GreaterEqual))
      return;
  }
  if (has_stencil_) {
    const std::optional<uint32_t> reference =
        shaded.reference ? shaded.reference->word() : draw_.stencil_references[!fragment.is_front];
    const Doubt doubt = either(state.stencil->doubt, reference ? Doubt::None : Doubt::Ways);
    const auto masked = [&](uint32_t value) {
      const auto kept = static_cast<int32_t>(value & face.read_mask);
      return Ranks{.least = kept, .most = kept, .doubt = doubt};
    };
    if (!fork(outcomes_of(face.comparison, masked(reference.value_or(0)),
                          masked(state.stencil->least)),
              doubt, doubt, face.on_fail))
      return;
  }
  if (depth_ && tests_.tests_depth) {
    const Bounds depth =
        shaded.depth && !tests_early_ ? shaded.depth->real() : Bounds::within(fragment.depth);
    const Ranks given = depth_->stored(
        depth.is_unknown()
            ? depth
            : Arithmetic::clamped(depth, fragment.depth_limits.least, fragment.depth_limits.most),
        precision_);
    // A GPU that draws a surface twice must get one depth, and we cannot tell whether it did so.
    const bool is_tie = !state.has_own_depth || given == *state.depth;
    const bool equal_passes = cpu::holds(tests_.comparison, 0, 0);
    const Doubt unknown = either(given.doubt, state.depth->doubt);
    if (!fork(outcomes_of(tests_.comparison, given, *state.depth),
              either(unknown, is_tie && !equal_passes ? Doubt::Tie : Doubt::None),
              either(unknown, is_tie && equal_passes ? Doubt::Tie : Doubt::None),
              face.on_depth_fail))
      return;
    if (writes_depth_) {
      state.depth = given;
      state.has_own_depth = true;
    }
  }
  if (blender_ && writes) state.value = blender_->merged(shaded.colour, shaded.second, state.value);
  if (target_.slot ? blender_ && writes : true) into.note_author(fragment.author);
  leave(state, fragment, shaded, face.on_pass, into);
}

void SampleMerger::merge(Sample& sample, const Fragment& fragment) const {
  start(sample, fragment.place);
  static thread_local std::vector<Possible> before;
  before = sample.states;
  sample.states.clear();
  for (const Shaded& shaded : fragment.ways) {
    const Cover cover = covered_by(shaded, fragment.place.sample);
    for (Possible state : before) {
      state.doubt = either(state.doubt, shaded.doubt);
      if (cover != Cover::No) test(state, fragment, shaded, /*writes=*/true, sample);
      if (cover == Cover::Yes) continue;
      tests_early_ ? test(state, fragment, shaded, /*writes=*/false, sample) : sample.admit(state);
    }
  }
  if (fragment.cover != Cover::Maybe) return;
  for (const Possible& state : before) sample.admit(state);
}

void SampleMerger::smear(Sample& sample, cpu::SamplePlace place) const {
  start(sample, place);
  const Ranks unknown = Ranks::unknown(Doubt::Primitive);
  Possible smeared = sample.states[0];
  smeared.doubt = Doubt::Primitive;
  smeared.value.fill(unknown);
  if (writes_depth_) smeared.depth = unknown;
  if (has_stencil_) smeared.stencil = unknown;
  sample.admit(smeared);
}

}  // namespace fp::judge
