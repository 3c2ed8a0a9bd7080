// Finds the fragments that one draw makes at a texel, and what becomes of each.
#pragma once

#include "d3d12/probe/texel_lens.h"

namespace fp::probe {

// `lens` is aimed at the draw, and the bench stands before it.
class FragmentSearch {
 public:
  FragmentSearch(TexelLens& lens, const FlatWork& draw, const PipelineFacts& facts,
                 const TargetPlace& place, TexelPlace texel)
      : lens_(lens), draw_(draw), facts_(facts), place_(place), texel_(texel) {}

  // False if it makes none.
  bool find(const TexelState& before);
  // Holds what was found to what the draw itself then left, and gives up what that belies.
  void conclude(DrawOverTexel& draw);

 private:
  using Indices = std::vector<size_t>;

  uint32_t count(const Look& look);
  uint32_t count_through(Sieve sieve, const Fragment& fragment);
  void find_instances();
  void find_input_primitives();
  std::optional<uint32_t> vertices_through(uint64_t primitive) const;

  void sift(Sieve sieve, FragmentResult failure);
  std::optional<Indices> survivors_by_counting(Sieve sieve);
  std::optional<Indices> survivors_by_depth(Sieve sieve, uint32_t survivors);
  void cull();
  void scissor();
  void shade();
  void test(TexelState& sample);
  void blend(const TexelState& before);
  void give_up(const std::string& why);

  TexelLens& lens_;
  const FlatWork& draw_;
  const PipelineFacts& facts_;
  const TargetPlace& place_;
  TexelPlace texel_;

  std::vector<Fragment> fragments_;
  Indices alive_;  // Those that have failed nothing so far.
  Sieve last_sieve_ = Sieve::Shader;
  std::map<std::tuple<Sieve, std::optional<uint32_t>, std::optional<uint32_t>>, uint32_t> counts_;
  std::optional<TexelState> expected_;
  std::string note_;
};

}  // namespace fp::probe
