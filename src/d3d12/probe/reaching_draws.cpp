#include "d3d12/probe/reaching_draws.h"

#include "d3d12/api/calls.h"
#include "d3d12/player/gpu.h"

namespace fp::probe {
namespace {

constexpr auto kQueryType = D3D12_QUERY_TYPE_BINARY_OCCLUSION;
constexpr uint32_t kQueriesAtOnce = 1024;

// A query costs many draws' time, and few draws reach a texel. So long runs of them are asked
// first, and then the parts of those that did.
class ReachFinder {
 public:
  ReachFinder(Bench& bench, PipelineVariants& variants, const TexelLens& lens,
              const Progress& progress)
      : bench_(bench),
        stretch_(bench.stretch()),
        variants_(variants),
        lens_(lens),
        progress_(progress),
        results_(bench, buffer_desc(kQueriesAtOnce * sizeof(uint64_t), {})),
        blind_(stretch_.works.size(), ObjectId::None) {
    const D3D12_QUERY_HEAP_DESC desc{D3D12_QUERY_HEAP_TYPE_OCCLUSION, kQueriesAtOnce};
    heap_ = api::pointer_for<ID3D12QueryHeap>(
        bench.objects().add_object(encoded_call(api::device::CreateQueryHeap{&desc})));
  }

  std::vector<bool> run(const Region& slice) {
    std::vector<bool> reaches(stretch_.works.size());
    std::vector<size_t> suspects;
    bool runs_other_work = false;
    for (size_t work = 0; work < reaches.size(); ++work) {
      const FlatWork& each = stretch_.works[work];
      runs_other_work |= stretch_.matters_beyond_targets(work);
      if (!each.is_draw() || each.counts.is_zero() ||
          !place_among(bench_.objects(), *each.setting, slice))
        continue;
      try {
        blind_[work] = blind_pipeline(each);
        suspects.push_back(work);
      } catch (const Error& error) {
        if (error.code() != ExitCode::Incomplete) throw;
        reaches[work] = true;
      }
    }
    // Each round would run that work again.
    for (const size_t length : {64, 8}) {
      if (!runs_other_work && suspects.size() > length) suspects = narrowed(suspects, length);
    }
    for (const size_t work : narrowed(suspects, 1)) reaches[work] = true;
    return reaches;
  }

 private:
  using Draws = std::span<const size_t>;

  ObjectId blind_pipeline(const FlatWork& draw) {
    return variants_.variant(draw, "blind", [](edit::PipelineEdit& edit) {
      edit.set_shader(Stage::Pixel, {});
      edit.write_plainly();
      edit.set_state({.cull = edit::Cull::None, .write_mask = 0});
      edit.set_tests({.DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS});
      edit.sample_mask() = D3D12_DEFAULT_SAMPLE_MASK;
    });
  }

  // The draws of those runs, of up to `length`, in which any reaches the texel.
  std::vector<size_t> narrowed(Draws suspects, size_t length) {
    const auto share_a_list = [&](size_t a, size_t b) {
      return stretch_.works[a].list == stretch_.works[b].list;
    };
    bench_.rewind();
    size_t next = 0;
    for (const Draws of_list : suspects | std::views::chunk_by(share_a_list)) {
      for (const Draws draws : of_list | std::views::chunk(length)) {
        progress_("Finding draws", draws.front(), stretch_.works.size());
        for (; next < draws.front(); ++next) {
          if (stretch_.matters_beyond_targets(next)) bench_.run(next);
        }
        ask(draws);
        if (asked_.size() == kQueriesAtOnce) collect();
      }
    }
    collect();
    return std::exchange(found_, {});
  }

  void ask(Draws draws) try {
    const auto query = static_cast<UINT>(asked_.size());
    for (const size_t work : draws) {
      DrawChange change{.pipeline = blind_[work],
                        .state = {lens_.scissors(*stretch_.works[work].setting, /*ignores=*/true)}};
      if (work == draws.front())
        change.before = encoded_call(api::list::BeginQuery{heap_, kQueryType, query});
      if (work == draws.back())
        change.after = encoded_call(api::list::EndQuery{heap_, kQueryType, query});
      bench_.try_draw(work, change, /*has_pixel_shader=*/false);
    }
    asked_.push_back(draws);
  } catch (const Error& error) {
    // Its side effects cannot be put back, so it was not drawn. Such a draw is asked alone.
    if (error.code() != ExitCode::Incomplete) throw;
    found_.push_back(draws.front());
  }

  void collect() {
    if (asked_.empty()) return bench_.tape().submit();
    results_.borrow(D3D12_RESOURCE_STATE_COPY_DEST);
    bench_.tape().add_call(encoded_call(
        api::list::ResolveQueryData{heap_, kQueryType, 0, static_cast<UINT>(asked_.size()),
                                    api::pointer_for<ID3D12Resource>(results_.id()), 0}));
    const Bytes bytes = bench_.read(results_.region(0));
    ByteReader in(bytes);
    for (const Draws draws : std::exchange(asked_, {})) {
      if (in.get<uint64_t>() != 0) found_.insert(found_.end(), draws.begin(), draws.end());
    }
  }

  Bench& bench_;
  const FlatStretch& stretch_;
  PipelineVariants& variants_;
  const TexelLens& lens_;
  const Progress& progress_;
  Scratch results_;
  ID3D12QueryHeap* heap_ = nullptr;
  std::vector<ObjectId> blind_;
  std::vector<Draws> asked_;
  std::vector<size_t> found_;
};

}  // namespace

std::vector<bool> reaching_draws(Bench& bench, PipelineVariants& variants, const TexelLens& lens,
                                 const Region& slice, const Progress& progress) {
  return ReachFinder(bench, variants, lens, progress).run(slice);
}

}  // namespace fp::probe
