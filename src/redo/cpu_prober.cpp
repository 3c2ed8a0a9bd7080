#include "redo/cpu_prober.h"

namespace fp::redo {
namespace {

class CpuStretch : public Stretch {
 public:
  CpuStretch(Bench& bench, std::shared_ptr<Outline> flat) : bench_(bench), flat_(std::move(flat)) {}

 private:
  Bench& staged() {
    bench_.stage(flat_);
    return bench_;
  }

  const StretchNeeds& needs() const override { return flat_->needs; }
  void supply(std::vector<Supply> supplies, std::vector<std::shared_ptr<Stretch>>) override {
    flat_->supplies = std::move(supplies);
  }

  Bytes read(Moment moment, const Region& region) override {
    staged().run_to(flat_->works_before(moment));
    const ByteView bytes = bench_.memory().bytes_of(region);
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
  Ruling judge(const JudgeQuery& query, const Progress& progress) override {
    return judge_versions(staged(), query, progress);
  }

  Bench& bench_;
  std::shared_ptr<Outline> flat_;
};

class CpuProber : public Prober {
 public:
  explicit CpuProber(std::unique_ptr<Bench> bench) : bench_(std::move(bench)) {}

  std::shared_ptr<Stretch> open(EventSpan events, const LiveBytes& live) override {
    return std::make_shared<CpuStretch>(*bench_, bench_->open(events, live));
  }

 private:
  std::unique_ptr<Bench> bench_;
};

}  // namespace

std::unique_ptr<Prober> make_prober(std::unique_ptr<Bench> bench) {
  return std::make_unique<CpuProber>(std::move(bench));
}

}  // namespace fp::redo
