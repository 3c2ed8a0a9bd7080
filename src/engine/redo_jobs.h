// The questions of Redo as a worker's jobs.
#pragma once

#include "engine/job_site.h"

namespace fp {

struct BytesJob {
  static constexpr std::string_view kName = "bytes";
  Redone<PartlyKnown> run(JobSite& site) const { return site.redo(file).bytes(moment, region); }

  std::string file;
  Moment moment;
  Region region;
  FP_FIELDS(file, moment, region)
};

struct FollowJob {
  static constexpr std::string_view kName = "follow";
  Redone<FollowedTexel> run(JobSite& site) const {
    return site.redo(file).follow(draw, slice, texel);
  }

  std::string file;
  uint64_t draw = 0;
  Region slice;
  TexelPlace texel;
  FP_FIELDS(file, draw, slice, texel)
};

struct OverlayJob {
  static constexpr std::string_view kName = "overlay";
  Redone<Bytes> run(JobSite& site) const {
    return site.redo(file).overlay(kind, draw, slice, sample);
  }

  std::string file;
  Overlay kind{};
  Moment draw;
  Region slice;
  uint32_t sample = 0;
  FP_FIELDS(file, kind, draw, slice, sample)
};

struct VerticesJob {
  static constexpr std::string_view kName = "vertices";
  Redone<ShadedVertices> run(JobSite& site) const { return site.redo(file).vertices(draw, stage); }

  std::string file;
  Moment draw;
  std::string stage;
  FP_FIELDS(file, draw, stage)
};

struct TraceJob {
  static constexpr std::string_view kName = "trace";
  Redone<ShaderTrace> run(JobSite& site) const { return site.redo(file).trace(query); }

  std::string file;
  TraceQuery query;
  FP_FIELDS(file, query)
};

struct CauseJob {
  static constexpr std::string_view kName = "cause";
  Redone<Cause> run(JobSite& site) const { return site.redo(file).cause(event, query); }

  std::string file;
  uint64_t event = 0;
  CauseQuery query;
  FP_FIELDS(file, event, query)
};

struct JudgeJob {
  static constexpr std::string_view kName = "judge";
  Redone<Ruling> run(JobSite& site) const { return site.redo(file).judge(request); }

  std::string file;
  JudgeRequest request;
  FP_FIELDS(file, request)
};

}  // namespace fp
