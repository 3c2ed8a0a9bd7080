#include "redo/judged_transfers.h"

#include "judge/texels.h"

namespace fp::redo {
namespace {

using cpu::Conversion;
using judge::Bounds;
using judge::Colour;
using judge::Sample;

// The texels that a resolve or a blit blends into one.
struct Sources {
  Colour sum;
  Colour hull{cpu::all_of(INFINITY), cpu::all_of(-INFINITY)};
  uint32_t count = 0;
  bool is_finite = true;
};

// A transfer may leave the bytes that it found, so it is also run on their opposites. Gives the
// bytes that it leaves then, which are the same as otherwise only where it writes.
std::vector<Bytes> run_twice(Bench& bench, size_t work,
                             std::span<const std::span<uint8_t>> places) {
  std::vector<Bytes> kept;
  for (const std::span<uint8_t> place : places) {
    kept.emplace_back(place.begin(), place.end());
    for (uint8_t& byte : place) byte = ~byte;
  }
  bench.run(work);
  for (const auto [place, bytes] : std::views::zip(places, kept))
    std::ranges::swap_ranges(place, bytes);
  bench.run(work);
  return kept;
}

std::vector<Sources> sources_of(Bench& bench, size_t work, const Conversion& conversion,
                                judge::Samples& samples) {
  std::vector<Sources> all(samples.all.size());
  const cpu::Codec& codec = *conversion.from;
  if (codec.is_compressed()) unknowable("the judge lacks blits from compressed formats");
  bench.run(work, [&](ByteView to, const Place& from) {
    const uint8_t* source = nullptr;
    for (size_t index = 0; index * conversion.to->bytes < to.size(); ++index) {
      const Sample* sample = samples.at(&to[index * conversion.to->bytes]);
      if (!sample) continue;
      if (!source) source = bench.memory().bytes_at(from).data();
      const uint8_t* const texel = source + index * codec.bytes;
      const cpu::F4 value = cpu::as_floats(codec.read(texel));
      const Colour found = judge::decoded(codec, value, texel);
      Sources& own = all[sample - samples.all.data()];
      own = {
          .sum = {own.sum.least + found.least, own.sum.most + found.most},
          .hull = own.hull.with(found),
          .count = own.count + 1,
          .is_finite = own.is_finite && std::isfinite(value[0] + value[1] + value[2] + value[3])};
    }
  });
  return all;
}

// No API says how a resolve weighs its samples, nor which texels a blit takes where two are as
// near.
std::array<Bounds, 4> blend_of(const Conversion& conversion, const Sources& sources,
                               const uint8_t* plain, const judge::Precision& precision) {
  std::array<Bounds, 4> channels;
  const bool is_blit = conversion.kind == Conversion::Kind::Filter;
  if (!sources.is_finite || sources.count == 0 || (is_blit && precision.is_lenient)) {
    channels.fill(Bounds::unknown(judge::Doubt::Approximate));
    return channels;
  }
  const cpu::F4 size = sources.hull.farthest();
  const auto count = static_cast<float>(sources.count);
  const cpu::F4 blends = cpu::all_of(std::log2(count) * static_cast<float>(precision.conversion));
  const Colour usual = is_blit ? Colour::exactly(cpu::as_floats(conversion.to->read(plain)))
                                     .widened(judge::step_at(*conversion.to, size) +
                                              (sources.hull.most - sources.hull.least) *
                                                  static_cast<float>(2 / precision.subtexels))
                               : Colour{sources.sum.least / count, sources.sum.most / count};
  const Colour all =
      (precision.is_lenient ? sources.hull : usual)
          .widened(judge::step_at(*conversion.from, size) * blends)
          .within(sources.hull.widened(size * static_cast<float>(count * precision.unit)));
  for (uint32_t index = 0; index < channels.size(); ++index) channels[index] = all.channel(index);
  return channels;
}

}  // namespace

void judge_transfer(Bench& bench, size_t work, const Region& region,
                    std::span<const std::span<uint8_t>> tested, const judge::Precision& precision,
                    judge::Samples& samples) {
  std::vector<std::span<uint8_t>> places{bench.memory().bytes_of(region)};
  std::ranges::copy_if(tested, std::back_inserter(places),
                       [&](std::span<uint8_t> each) { return each.data() != places[0].data(); });
  std::optional<Conversion>& noted = bench.memory().span_of(region).storage.last_conversion;
  noted.reset();
  const std::vector<Bytes> second = run_twice(bench, work, places);
  const auto is_written = [&](const uint8_t* byte) {
    for (const auto& [place, other] : std::views::zip(places, second)) {
      const uint64_t offset =
          reinterpret_cast<uintptr_t>(byte) - reinterpret_cast<uintptr_t>(place.data());
      if (offset < place.size()) return other[offset] == *byte;
    }
    return false;
  };
  const std::optional<Conversion> conversion =
      noted && !noted->to->is_integer() ? noted : std::nullopt;
  if (conversion && conversion->to->bytes != samples.element_bytes)
    unknowable("the judge lacks targets of no known format");
  const judge::Layout* const layout = conversion ? &judge::Layout::of(*conversion->to) : nullptr;
  const std::vector<Sources> sources = conversion && conversion->from
                                           ? sources_of(bench, work, *conversion, samples)
                                           : std::vector<Sources>();
  const OutlinedWork& own = bench.works()[work];
  // A buffer that is cleared through a view leaves no word of its conversion.
  const bool may_round =
      own.kind == ActionKind::ClearOutput && bench.memory().describe(region).is_buffer;
  for (const auto [index, sample] : std::views::enumerate(samples.all)) {
    for (judge::Possible& state : sample.states) {
      if (is_written(sample.depth)) state = {.value = state.value, .stencil = state.stencil};
      if (is_written(sample.stencil)) state.stencil.reset();
    }
    const uint8_t* const texel = samples.texel_of(sample);
    if (!is_written(texel)) continue;
    sample.author = {};
    // The clear of a render pass is no call of its own to be held to account.
    if (bench.works().size() == 1) sample.author = {.event = own.event};
    sample.incomplete = may_round ? judge::Doubt::Approximate : judge::Doubt::None;
    if (layout) sample.layout = layout;
    if (!sample.layout) continue;
    judge::TexelRanks ranks = sample.layout->read(texel);
    if (conversion) {
      std::array<Bounds, 4> values;
      std::ranges::transform(conversion->channels, values.begin(), Bounds::exactly);
      if (conversion->from) values = blend_of(*conversion, sources[index], texel, precision);
      for (const uint32_t channel : cpu::Lanes{conversion->to->channels})
        ranks[channel] = layout->channels[channel].stored(values[channel], precision);
    }
    sample.states.resize(std::max<size_t>(sample.states.size(), 1));
    for (judge::Possible& state : sample.states) state.value = ranks;
  }
}

}  // namespace fp::redo
