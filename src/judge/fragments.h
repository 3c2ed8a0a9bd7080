// Finds the samples being judged that facets may cover, and shades them on each of their ways.
#pragma once

#include "cpu/interpolator.h"
#include "judge/sample_merger.h"
#include "judge/shadow.h"

namespace fp::judge {

// What lasts from one draw to the next, for one thread at a time.
struct Easel {
  Easel(const Precision& precision, const Drawn& drawn) : shadow(precision, &drawn) {}

  Shadow shadow;
  cpu::Wave wave;
};

struct FragmentJob {
  const cpu::Draw& draw;
  const cpu::Call& call;
  const cpu::Canvas& canvas;
  const cpu::Geometry& geometry;
  const SampleMerger& merger;
  JudgedTarget target;
  Samples& samples;
  Author author;  // With its event.
  uint32_t view = 0;
};

// Takes every so many bands of rows, so that no two shares have a sample in common.
void shade_facets(const FragmentJob& job, std::span<const Facet> facets, Easel& easel,
                  int32_t share, int32_t shares);

}  // namespace fp::judge
