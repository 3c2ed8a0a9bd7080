#include "d3d12/probe/prober.h"

#include "d3d12/probe/overlays.h"
#include "d3d12/probe/shaded_vertices.h"
#include "d3d12/probe/texel_history.h"

namespace fp::probe {
namespace {

struct Workshop {
  Workshop(Timeline& timeline, ID3D12Device* device, const ReplayOptions& options)
      : bench(timeline, device, options), variants(bench.objects()) {}

  Bench bench;
  PipelineVariants variants;
};

class Direct3dProber : public Prober {
 public:
  Direct3dProber(const FrameFile& file, ID3D12Device* device, ReplayOptions options)
      : steps_(file), timeline_(steps_), device_(device), options_(std::move(options)) {}

  std::shared_ptr<Stretch> open(EventSpan events, const LiveBytes& live) override;

  // A question that fails may leave anything half done, so the next gets a new bench.
  auto ask(const std::shared_ptr<const SuppliedStretch>& stretch, auto question) {
    std::unique_ptr<Workshop> shop = std::move(shop_);
    if (!shop) shop = std::make_unique<Workshop>(timeline_, device_, options_);
    shop->bench.stage(stretch);
    auto answer = question(shop->bench, shop->variants);
    shop_ = std::move(shop);
    return answer;
  }

 private:
  FileSteps steps_;
  Timeline timeline_;
  ID3D12Device* device_;
  ReplayOptions options_;
  std::unique_ptr<Workshop> shop_;
};

class Direct3dStretch : public Stretch {
 public:
  Direct3dStretch(Direct3dProber& prober, FlatStretch flat)
      : prober_(prober), flat_(std::make_shared<SuppliedStretch>(std::move(flat))) {}

 private:
  const StretchNeeds& needs() const override { return flat_->needs; }

  void supply(std::vector<Supply> supplies, std::vector<std::shared_ptr<Stretch>> builds) override {
    flat_->supplies = std::move(supplies);
    for (const std::shared_ptr<Stretch>& build : builds)
      flat_->builds.push_back(static_cast<Direct3dStretch&>(*build).flat_);
  }

  Bytes read(Moment moment, const Region& region) override {
    const size_t works = flat_->works_before(moment);
    return prober_.ask(flat_, [&](Bench& bench, PipelineVariants&) {
      bench.run_to(works);
      return bench.read(region);
    });
  }

  FollowedTexel follow(const Region& target, TexelPlace texel, const Progress& progress) override {
    return prober_.ask(flat_, [&](Bench& bench, PipelineVariants& variants) {
      return follow_texel(bench, variants, target, texel, progress);
    });
  }

  Bytes overlay(Overlay kind, Moment moment, const Region& target, uint32_t sample) override {
    return prober_.ask(flat_, [&](Bench& bench, PipelineVariants& variants) {
      return draw_overlay(bench, variants, kind, moment, target, sample);
    });
  }

  ShadedVertices vertices(Moment draw, const std::string& stage) override {
    const size_t work = flat_->draw_at(draw);
    return prober_.ask(flat_, [&](Bench& bench, PipelineVariants& variants) {
      return shaded_vertices(bench, variants, work, stage);
    });
  }

  Direct3dProber& prober_;
  std::shared_ptr<SuppliedStretch> flat_;
};

std::shared_ptr<Stretch> Direct3dProber::open(EventSpan events, const LiveBytes& live) {
  return std::make_shared<Direct3dStretch>(*this, flatten(timeline_, events, live));
}

}  // namespace

std::unique_ptr<Prober> make_prober(const FrameFile& file, ID3D12Device* device,
                                    const ReplayOptions& options) {
  return std::make_unique<Direct3dProber>(file, device, options);
}

}  // namespace fp::probe
