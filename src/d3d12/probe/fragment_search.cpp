#include "d3d12/probe/fragment_search.h"

#include "d3d12/interpret/views.h"
#include "d3d12/probe/depth_tests.h"

namespace fp::probe {
namespace {

// The vertices of the first primitive, and how many more each further one takes.
std::pair<uint32_t, uint32_t> vertices_of(D3D12_PRIMITIVE_TOPOLOGY topology) {
  switch (topology) {
    case D3D_PRIMITIVE_TOPOLOGY_POINTLIST: return {1, 1};
    case D3D_PRIMITIVE_TOPOLOGY_LINELIST: return {2, 2};
    case D3D_PRIMITIVE_TOPOLOGY_LINESTRIP: return {2, 1};
    case D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST: return {3, 3};
    case D3D_PRIMITIVE_TOPOLOGY_LINELIST_ADJ: return {4, 4};
    case D3D_PRIMITIVE_TOPOLOGY_LINESTRIP_ADJ: return {4, 1};
    case D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST_ADJ: return {6, 6};
    case D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP_ADJ: return {6, 2};
    default: break;
  }
  if (topology < D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST) return {3, 1};
  const uint32_t points = topology - D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST + 1;
  return {points, points};
}

// The first of `count` parts by whose end there are more than `index` fragments.
uint32_t part_with(size_t index, uint32_t count,
                   const std::function<uint32_t(uint32_t)>& fragments_through) {
  // The last has the rest, and needs no draw.
  const auto parts = std::views::iota(0U, count - 1);
  return std::ranges::partition_point(
             parts, [&](uint32_t part) { return fragments_through(part) <= index; }) -
         parts.begin();
}

}  // namespace

uint32_t FragmentSearch::count(const Look& look) {
  if (look.instances == 0U) return 0;
  const auto [known, is_new] = counts_.try_emplace({look.sieve, look.vertices, look.instances});
  if (is_new) known->second = lens_.count(look);
  return known->second;
}

bool FragmentSearch::find(const TexelState& before) {
  const Sight first = lens_.see({});
  for (uint32_t index = 0; index < std::min(first.fragments, kMostFragments); ++index) {
    const Sight sight = index == 0 ? first : lens_.see({.fragment = index});
    Fragment& fragment =
        fragments_.emplace_back(Fragment{.depth = sight.depth, .front_facing = sight.front_facing});
    if (!facts_.has(Stage::Geometry) && !facts_.has(Stage::Mesh))
      fragment.primitive = sight.primitive;
    alive_.push_back(index);
  }
  if (fragments_.empty()) return false;
  find_instances();
  if (facts_.has(Stage::Geometry)) find_input_primitives();
  if (first.fragments > kMostFragments) {
    give_up(
        text("it has more than {} fragments here, so only the first are listed, and none is tested",
             kMostFragments));
    return true;
  }

  cull();
  scissor();
  if (!(facts_.sample_mask >> texel_.sample & 1)) {
    for (const size_t index : std::exchange(alive_, {}))
      fragments_[index].result = FragmentResult::SampleMask;
  }
  if (facts_.writes("SV_StencilRef") && !alive_.empty())
    give_up("its shader chooses the stencil reference, by which fragments are told apart");
  shade();
  if (!note_.empty()) return true;
  test(expected_.emplace(before));
  blend(before);
  return true;
}

void FragmentSearch::find_instances() {
  if (!draw_.counts.instances) return;
  for (size_t index = 0; index < fragments_.size(); ++index) {
    fragments_[index].instance = part_with(index, *draw_.counts.instances, [&](uint32_t instance) {
      return count({.instances = instance + 1});
    });
  }
}

// Empty if a strip may be cut, since the indices then decide.
std::optional<uint32_t> FragmentSearch::vertices_through(uint64_t primitive) const {
  const auto [first, each] = vertices_of(draw_.setting->topology);
  const bool may_be_cut = first != each && draw_.counts.first_index &&
                          (facts_.cuts_strips || draw_.setting->sets_strip_cut);
  if (!draw_.counts.vertices || may_be_cut) return std::nullopt;
  return first + each * primitive;
}

// A draw can only be ended early: starting it later would change SV_VertexID and SV_InstanceID.
uint32_t FragmentSearch::count_through(Sieve sieve, const Fragment& fragment) {
  const auto instance = static_cast<uint32_t>(fragment.instance.value());
  const std::optional<uint32_t> vertices = vertices_through(fragment.primitive.value());
  return count({.sieve = sieve, .instances = instance}) +
         count({.sieve = sieve, .vertices = vertices, .instances = instance + 1}) -
         count({.sieve = sieve, .vertices = vertices, .instances = instance});
}

void FragmentSearch::find_input_primitives() {
  if (!vertices_through(0) || count({}) > kMostFragments) return;
  const auto [first, each] = vertices_of(draw_.setting->topology);
  const uint32_t primitives = (*draw_.counts.vertices - first) / each + 1;
  for (size_t index = 0; index < fragments_.size(); ++index) {
    fragments_[index].primitive = part_with(index, primitives, [&](uint32_t primitive) {
      return count_through(Sieve::Everything,
                           {.primitive = primitive, .instance = fragments_[index].instance});
    });
  }
}

std::optional<FragmentSearch::Indices> FragmentSearch::survivors_by_counting(Sieve sieve) {
  if (!vertices_through(0)) return std::nullopt;
  const auto go_together = [&](size_t a, size_t b) {
    return fragments_[a].primitive == fragments_[b].primitive &&
           fragments_[a].instance == fragments_[b].instance;
  };
  Indices found;
  for (const auto alike : alive_ | std::views::chunk_by(go_together)) {
    const size_t more = count_through(sieve, fragments_[alike.front()]) - found.size();
    if (more != 0 && more != alike.size()) return std::nullopt;
    if (more != 0) found.insert(found.end(), alike.begin(), alike.end());
  }
  return found;
}

// They are known if matching from the front and from the back gives the same.
std::optional<FragmentSearch::Indices> FragmentSearch::survivors_by_depth(Sieve sieve,
                                                                          uint32_t survivors) {
  std::vector<double> depths;
  depths.reserve(survivors);
  for (uint32_t index = 0; index < survivors; ++index)
    depths.push_back(lens_.see({sieve, index}).depth);
  const auto matched = [&](auto candidates, auto wanted) {
    Indices found;
    for (const size_t index : candidates) {
      if (found.size() < survivors && fragments_[index].depth == wanted[found.size()])
        found.push_back(index);
    }
    std::ranges::sort(found);
    return found;
  };
  const Indices early = matched(std::span(alive_), std::span(depths));
  const bool is_sure = early.size() == survivors &&
                       early == matched(alive_ | std::views::reverse, depths | std::views::reverse);
  return is_sure ? std::optional(early) : std::nullopt;
}

void FragmentSearch::sift(Sieve sieve, FragmentResult failure) {
  if (alive_.empty()) return;
  const uint32_t survivors = count({sieve});
  if (survivors == alive_.size()) return;
  std::optional<Indices> kept = survivors == 0 ? Indices() : survivors_by_counting(sieve);
  if (!kept) kept = survivors_by_depth(sieve, survivors);
  if (!kept)
    return give_up("some of its fragments are dropped, and nothing tells them from the others");
  for (const size_t index : std::exchange(alive_, *kept)) {
    if (!std::ranges::contains(alive_, index)) fragments_[index].result = failure;
  }
}

// Lines and points face the front, and are never culled.
void FragmentSearch::cull() {
  const auto faces_away = [&](size_t index) {
    return facts_.cull ==
           (fragments_[index].front_facing ? D3D12_CULL_MODE_FRONT : D3D12_CULL_MODE_BACK);
  };
  if (std::ranges::none_of(alive_, faces_away)) return;
  if (facts_.cull == D3D12_CULL_MODE_FRONT && count({Sieve::Facing}) == alive_.size()) return;
  for (const size_t index : alive_ | std::views::filter(faces_away))
    fragments_[index].result = FragmentResult::Culled;
  std::erase_if(alive_, faces_away);
}

void FragmentSearch::scissor() {
  const DrawSetting& setting = *draw_.setting;
  if (lens_.scissors(setting, /*ignores=*/false) != lens_.scissors(setting, /*ignores=*/true))
    sift(Sieve::Scissor, FragmentResult::Scissor);
}

void FragmentSearch::shade() {
  const bool masks = facts_.writes("SV_Coverage");
  if (masks || facts_.discards) {
    sift(Sieve::Shader, !masks            ? FragmentResult::Discard
                        : facts_.discards ? FragmentResult::DiscardOrSampleMask
                                          : FragmentResult::SampleMask);
  }
  const bool has_depth =
      std::ranges::any_of(std::array{"SV_Depth", "SV_DepthLessEqual", "SV_DepthGreaterEqual"},
                          std::bind_front(&PipelineFacts::writes, &facts_));
  for (uint32_t turn = 0; turn < alive_.size() && (has_depth || lens_.output()); ++turn) {
    Sight sight = lens_.see({Sieve::Shader, turn});
    fragments_[alive_[turn]].depth = sight.depth;
    fragments_[alive_[turn]].output = std::move(sight.output);
  }
  if (facts_.alpha_to_coverage)
    sift(last_sieve_ = Sieve::AlphaToCoverage, FragmentResult::SampleMask);
}

void FragmentSearch::test(TexelState& sample) {
  const DrawSetting& setting = *draw_.setting;
  SampleTests tests{facts_.tests, setting.stencil_references, setting.depth_bounds};
  if (const Descriptor& view = setting.targets.back(); view.kind == DescriptorKind::Dsv) {
    if (is_read_only_plane(view, 0)) tests.desc.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ZERO;
    if (is_read_only_plane(view, 1))
      tests.desc.FrontFace.StencilWriteMask = tests.desc.BackFace.StencilWriteMask = 0;
  }
  for (const size_t index : alive_) {
    Fragment& fragment = fragments_[index];
    fragment.result = tests.apply(*fragment.depth, fragment.front_facing, sample);
    // With [earlydepthstencil], it was counted before its shader ran.
    if (fragment.result == FragmentResult::Passed && lens_.output() && fragment.output.empty() &&
        facts_.discards)
      fragment.result = FragmentResult::Discard;
  }
}

// What the last fragment leaves is the draw's own result, so it needs no more drawing.
void FragmentSearch::blend(const TexelState& before) {
  if (!lens_.output()) return;
  const auto passed = [&](size_t index) {
    return fragments_[index].result == FragmentResult::Passed;
  };
  auto left = std::ranges::count_if(alive_, passed);
  Bytes value = before.bytes;
  for (uint32_t turn = 0; left > 1; ++turn) {
    if (!passed(alive_[turn])) continue;
    value = fragments_[alive_[turn]].after = lens_.blend({last_sieve_, turn}, value);
    --left;
  }
}

void FragmentSearch::give_up(const std::string& why) {
  for (const size_t index : std::exchange(alive_, {})) {
    fragments_[index].result = FragmentResult::Unknown;
    fragments_[index].after.clear();
  }
  note_ = why;
}

void FragmentSearch::conclude(DrawOverTexel& draw) {
  const auto passed = std::ranges::find(fragments_ | std::views::reverse, FragmentResult::Passed,
                                        &Fragment::result);
  const bool any_passed = passed != fragments_.rend();
  if (expected_ &&
      (expected_->depth != draw.after.depth || expected_->stencil != draw.after.stencil ||
       (!any_passed && !place_.is_depth && draw.before.bytes != draw.after.bytes))) {
    give_up("its tests, as they were worked out, do not leave what the draw itself left");
  } else if (any_passed) {
    passed->after = draw.after.bytes;
  }
  draw.fragments = std::move(fragments_);
  draw.note = note_;
}

}  // namespace fp::probe
