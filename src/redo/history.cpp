// Follows one texel through a stretch's draws. Only its quad is drawn, unless a draw matters
// elsewhere.
#include "cpu/merger.h"
#include "redo/bench.h"

namespace fp::redo {
namespace {

class FragmentLister : public cpu::Lens {
 public:
  FragmentLister(const Work& work, TargetSlot target, TexelPlace texel)
      : draw_(work.draw), target_(target), place_{texel.x, texel.y, target.layer, texel.sample} {
    wants_samples = wants_rejected = true;
  }

  TexelState state() const {
    TexelState now{.bytes = bytes_in(*target_.view)};
    if (const Bytes depth = draw_.depth ? bytes_in(*draw_.depth) : Bytes(); !depth.empty())
      now.depth = TexelDecoder::of(draw_.depth->codec->format)->decode(depth)[0];
    if (const Bytes stencil = draw_.stencil ? bytes_in(*draw_.stencil) : Bytes(); !stencil.empty())
      now.stencil = stencil[0];
    return now;
  }

  std::vector<Fragment> fragments;

 private:
  Bytes bytes_in(const cpu::View& view) const {
    if (!cpu::has_texel(view, place_)) return {};
    const uint8_t* const texel = cpu::texel_in(view, place_);
    return {texel, texel + view.codec->bytes};
  }

  std::vector<double> output_of(const cpu::Wave& wave, uint32_t lane) const {
    std::vector<double> output;
    for (const ir::Element& each : wave.module().outputs) {
      if (each.system != ir::System::Target || each.location / 4 != target_.slot) continue;
      for (uint32_t i = 0; i < each.components; ++i) {
        const uint32_t bits = wave.output(each.location + i)[lane];
        output.push_back(
            each.number == ir::Number::Float ? static_cast<double>(std::bit_cast<float>(bits))
            : each.number == ir::Number::Int ? static_cast<double>(static_cast<int32_t>(bits))
                                             : bits);
      }
    }
    return output;
  }

  void decided(const cpu::SampleFate& fate) override {
    if (fate.place != place_) return;
    const cpu::Origin origin = fate.geometry->origins[fate.primitive];
    const bool has_output = fate.wave && fate.result != FragmentResult::Discard;
    fragments.push_back(
        {.primitive = origin.primitive,
         .instance = origin.instance,
         .depth = fate.depth,
         .front_facing = fate.front_facing,
         .result = fate.result,
         .output = has_output ? output_of(*fate.wave, fate.lane) : std::vector<double>(),
         .after = bytes_in(*target_.view)});
  }

  const cpu::Draw& draw_;
  TargetSlot target_;
  cpu::SamplePlace place_;
};

}  // namespace

FollowedTexel follow_texel(Bench& bench, const Region& slice, TexelPlace texel,
                           const Progress& progress) {
  FollowedTexel followed;
  bench.rewind();
  for (const auto [index, each] : std::views::enumerate(bench.works())) {
    progress("Following fragments", index, bench.works().size());
    const bool runs_whole = bench.stretch().matters_beyond_targets(index);
    if (!each.is_draw()) {
      bench.run(index);
      continue;
    }
    bench.with_work(index, {.in_part = !runs_whole}, [&](Work& work) {
      const std::optional<TargetSlot> target = slot_among(work.draw, slice);
      if (!target) return runs_whole ? work.run() : void();
      FragmentLister lister(work, *target, texel);
      if (!runs_whole) lister.window = quad_around(texel.x, texel.y);
      work.draw.lens = &lister;
      const TexelState before = lister.state();
      work.run();
      if (!lister.fragments.empty())
        followed.draws.push_back({.event = each.event,
                                  .command = each.command,
                                  .before = before,
                                  .after = lister.state(),
                                  .fragments = std::move(lister.fragments)});
    });
  }
  const ByteView last =
      bench.memory().bytes_at({slice.resource, slice.subresource, texel.x, texel.y,
                               static_cast<uint32_t>(slice.first), texel.sample});
  followed.last.assign(last.begin(), last.end());
  return followed;
}

}  // namespace fp::redo
