#include "d3d12/soft/soft_prober.h"

#include "d3d12/soft/soft_bench.h"

namespace fp::soft {
namespace {

class SoftStretch : public Stretch {
 public:
  SoftStretch(SoftBench& bench, probe::FlatStretch flat)
      : bench_(bench), flat_(std::make_shared<probe::SuppliedStretch>(std::move(flat))) {
    flat_->needs.builds.clear();
  }

 private:
  SoftBench& staged() {
    bench_.stage(flat_);
    return bench_;
  }

  const StretchNeeds& needs() const override { return flat_->needs; }
  void supply(std::vector<Supply> supplies, std::vector<std::shared_ptr<Stretch>>) override {
    flat_->supplies = std::move(supplies);
  }

  Bytes read(Moment moment, const Region& region) override {
    staged().run_to(flat_->works_before(moment));
    const ByteView bytes = bench_.memory().bytes_of(bench_.info_of(region.resource), region);
    return {bytes.begin(), bytes.end()};
  }

  FollowedTexel follow(const Region& target, TexelPlace texel, const Progress& progress) override {
    return follow_texel(staged(), target, texel, progress);
  }
  Bytes overlay(Overlay kind, Moment moment, const Region& target, uint32_t sample) override {
    return draw_overlay(staged(), kind, moment, target, sample);
  }
  ShadedVertices vertices(Moment draw, const std::string& stage) override {
    return shaded_vertices(staged(), flat_->draw_at(draw), stage);
  }
  ShaderTrace trace(const TraceQuery& query) override { return trace_shader(staged(), query); }
  Cause cause(const CauseQuery& query) override { return find_cause(staged(), query); }

  SoftBench& bench_;
  std::shared_ptr<probe::SuppliedStretch> flat_;
};

class SoftProber : public Prober {
 public:
  SoftProber(const FrameFile& file, Settings settings) : bench_(file, settings) {}

  std::shared_ptr<Stretch> open(EventSpan events, const LiveBytes& live) override {
    bench_.forget();
    return std::make_shared<SoftStretch>(bench_, probe::flatten(bench_.timeline(), events, live));
  }

 private:
  SoftBench bench_;
};

}  // namespace

std::unique_ptr<Prober> make_prober(const FrameFile& file, Settings settings) {
  return std::make_unique<SoftProber>(file, settings);
}

}  // namespace fp::soft
