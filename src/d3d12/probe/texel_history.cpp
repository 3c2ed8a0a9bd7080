#include "d3d12/probe/texel_history.h"

#include "d3d12/interpret/subresources.h"
#include "d3d12/probe/fragment_search.h"
#include "d3d12/probe/reaching_draws.h"

namespace fp::probe {
namespace {

// Only the draws that reach the texel are run, since no other can change it.
class TexelFollower {
 public:
  TexelFollower(Bench& bench, PipelineVariants& variants, const Region& slice, TexelPlace texel)
      : bench_(bench),
        works_(bench.stretch().works),
        variants_(variants),
        slice_(slice),
        texel_(texel),
        lens_(bench, variants, texel) {}

  FollowedTexel run(const Progress& progress) {
    const std::vector<bool> reaches = reaching_draws(bench_, variants_, lens_, slice_, progress);
    const auto total = std::ranges::count(reaches, true);
    FollowedTexel result;
    bench_.rewind();
    for (size_t work = 0, done = 0; work < works_.size(); ++work) {
      if (reaches[work]) {
        progress("Following fragments", done++, total);
        if (std::optional<DrawOverTexel> draw = examine(work))
          result.draws.push_back(std::move(*draw));
      } else if (matters_elsewhere(work)) {
        bench_.run(work);
      }
    }
    lens_.read(slice_, [&](ByteView bytes) { result.last.assign(bytes.begin(), bytes.end()); });
    bench_.tape().submit();
    return result;
  }

 private:
  bool matters_elsewhere(size_t work) const {
    return bench_.stretch().matters_beyond_targets(work);
  }

  TexelState state_at(const TargetPlace& place) {
    TexelState state;
    lens_.read(slice_, [&](ByteView bytes) { state.bytes.assign(bytes.begin(), bytes.end()); });
    if (place.depth) {
      const DXGI_FORMAT format =
          shape_of(bench_.objects().resource(place.depth->resource)->info.desc, *place.depth)
              .format;
      lens_.read(*place.depth,
                 [&state, format](ByteView bytes) { state.depth = depth_in(bytes, format); });
    }
    if (place.stencil)
      lens_.read(*place.stencil, [&](ByteView bytes) { state.stencil = bytes[0]; });
    bench_.tape().submit();
    return state;
  }

  std::optional<DrawOverTexel> examine(size_t work) {
    const FlatWork& each = works_[work];
    const TargetPlace place = place_among(bench_.objects(), *each.setting, slice_).value();
    DrawOverTexel draw{.event = each.event, .command = each.command, .before = state_at(place)};
    std::optional<FragmentSearch> search;
    try {
      lens_.aim(work, place);
      if (!search.emplace(lens_, each, variants_.facts(each), place, texel_).find(draw.before)) {
        if (matters_elsewhere(work)) bench_.run(work);
        return std::nullopt;
      }
    } catch (const Error& error) {
      if (error.code() != ExitCode::Incomplete) throw;
      search.reset();
      draw.note = error.what();
    }
    DrawChange change;
    if (!matters_elsewhere(work)) change.state = {lens_.scissors(*each.setting, /*ignores=*/false)};
    bench_.run(work, change);
    draw.after = state_at(place);
    if (search) search->conclude(draw);
    return draw;
  }

  Bench& bench_;
  const std::vector<FlatWork>& works_;
  PipelineVariants& variants_;
  Region slice_;
  TexelPlace texel_;
  TexelLens lens_;
};

}  // namespace

FollowedTexel follow_texel(Bench& bench, PipelineVariants& variants, const Region& slice,
                           TexelPlace texel, const Progress& progress) {
  return TexelFollower(bench, variants, slice, texel).run(progress);
}

}  // namespace fp::probe
