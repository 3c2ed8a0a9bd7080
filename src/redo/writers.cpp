#include "redo/writers.h"

#include "cpu/merger.h"
#include "watch/descriptions.h"

namespace fp::redo {
namespace {

class WriteWatcher : public cpu::Watcher, public cpu::Lens {
 public:
  WriteWatcher(const cpu::Draw& draw, const std::vector<ByteView>& places, const WriterTaker& take)
      : draw_(draw), places_(places), take_(take) {
    for (const auto [index, place] : std::views::enumerate(places))
      starts_.emplace(place.data(), index);
    wants_samples = true;
    if (draw.stencil) stencils_ = contents();
  }

  std::vector<Bytes> contents() const {
    std::vector<Bytes> all;
    for (const ByteView place : places_) all.emplace_back(place.begin(), place.end());
    return all;
  }

  std::set<size_t> told;

 private:
  void each_within(const uint8_t* bytes, size_t size,
                   const std::function<Writer(size_t place)>& writer) {
    for (auto each = starts_.upper_bound(bytes - cpu::kLargestTexel);
         each != starts_.end() && each->first < bytes + size; ++each) {
      if (each->first + places_[each->second].size() <= bytes) continue;
      const Writer found = writer(each->second);
      if (!found.thread) continue;
      told.insert(each->second);
      take_(each->second, found);
    }
  }

  cpu::Pace pace() const override { return cpu::Pace::Fast; }

  void touched(const cpu::Wave& wave, ir::Value value, uint32_t lane,
               const cpu::Touch& touch) override {
    if (!touch.changes() || !touch.view || !touch.bytes) return;
    each_within(touch.bytes, touch.size, [&](size_t) {
      return Writer{.thread = wave.invocation(lane),
                    .is_atomic = touch.kind != cpu::Touch::Kind::Write,
                    .written = watch::use_for(wave, value, lane, touch),
                    .format = watch::format_of(wave, value, lane, touch)};
    });
  }

  void decided(const cpu::SampleFate& fate) override {
    const auto in_target = [&](const cpu::View* view,
                               const std::function<bool(size_t)>& is_written) {
      if (!view || !cpu::has_texel(*view, fate.place)) return;
      each_within(cpu::texel_in(*view, fate.place), view->codec->bytes, [&](size_t place) {
        return is_written(place) ? Writer{.thread = watch::invocation_of(fate),
                                          .is_fragment = true,
                                          .written = target_witness(*view, fate.place).use,
                                          .format = view->codec->format}
                                 : Writer();
      });
    };
    const bool passed = fate.result == FragmentResult::Passed;
    for (size_t slot = 0; slot < draw_.targets.size(); ++slot)
      in_target(draw_.targets[slot], [&](size_t) { return passed && writes_target(draw_, slot); });
    in_target(draw_.depth, [&](size_t) { return passed && writes_target(draw_, std::nullopt); });
    in_target(draw_.stencil, [&](size_t place) {
      return std::exchange(stencils_[place][0], places_[place][0]) != places_[place][0];
    });
  }

  const cpu::Draw& draw_;
  const std::vector<ByteView>& places_;
  const WriterTaker& take_;
  std::multimap<const uint8_t*, size_t> starts_;
  std::vector<Bytes> stencils_;
};

MemoryUse copied_from(Bench& bench, Place from, uint64_t bytes_on) {
  const Subresource source = bench.memory().describe(from);
  const PlaneLayout layout = source.is_buffer ? PlaneLayout{.block_bytes = 1} : source.layout;
  from.x += bytes_on / layout.block_bytes * layout.block_width;
  return witness_at(bench, from).use;
}

// A transfer may leave the bytes that it found, so it is first run on their opposites.
void watch_transfer(Bench& bench, size_t work, const std::vector<ByteView>& places,
                    const WriterTaker& take) {
  const auto put = [](ByteView place, const Bytes& bytes) {
    std::ranges::copy(bytes, const_cast<uint8_t*>(place.data()));
  };
  std::vector<Bytes> before, opposite;
  for (const ByteView place : places) {
    before.emplace_back(place.begin(), place.end());
    for (uint8_t& byte : opposite.emplace_back(before.back())) byte = ~byte;
    put(place, opposite.back());
  }
  std::vector<Writer> writers(places.size());
  bench.run(work);
  std::vector<bool> is_written;
  for (const auto& [place, old, other] : std::views::zip(places, before, opposite)) {
    is_written.push_back(!std::ranges::equal(place, other));
    put(place, old);
  }
  bench.run(work, [&](ByteView to, const Place& from) {
    for (const auto& [place, writer] : std::views::zip(places, writers)) {
      if (place.data() < to.data() + to.size() && to.data() < place.data() + place.size())
        writer.sources.push_back(
            copied_from(bench, from, std::max<ptrdiff_t>(place.data() - to.data(), 0)));
    }
  });
  for (size_t each = 0; each < places.size(); ++each) {
    if (is_written[each] || !std::ranges::equal(places[each], before[each]))
      take(each, writers[each]);
  }
}

}  // namespace

void find_writers(Bench& bench, size_t work, const std::vector<ByteView>& places, cpu::Rect window,
                  const WriterTaker& take) {
  const OutlinedWork& flat = bench.works()[work];
  if (flat.puts_back) return bench.run(work);
  if (!flat.runs_shaders()) return watch_transfer(bench, work, places, take);
  const bool runs_whole = bench.stretch().matters_beyond_targets(work);
  bench.with_work(work, {.in_part = !runs_whole}, [&](Work& own) {
    WriteWatcher watcher(own.draw, places, take);
    const std::vector<Bytes> before = watcher.contents();
    if (!runs_whole) watcher.window = window;
    own.draw.lens = &watcher;
    own.call.on_one_thread = true;
    if (flat.has_side_effects) own.call.watcher = &watcher;
    own.run();
    for (size_t each = 0; each < places.size(); ++each) {
      if (!watcher.told.contains(each) && !std::ranges::equal(places[each], before[each]))
        take(each, {});
    }
  });
}

bool writes_target(const cpu::Draw& draw, std::optional<size_t> slot) {
  const cpu::Pipeline& pipeline = *draw.pipeline;
  if (!slot)
    return draw.depth && pipeline.tests.tests_depth && pipeline.tests.writes_depth &&
           !draw.depth_is_read_only;
  const cpu::Shader* shader = pipeline.shader(Stage::Pixel);
  return shader && draw.targets[*slot] &&
         (pipeline.blends[*slot].write_mask & draw.targets[*slot]->codec->channels) &&
         std::ranges::any_of(shader->module.outputs, [&](const ir::Element& each) {
           return each.system == ir::System::Target && each.location / 4 == slot;
         });
}

Witness witness_at(Bench& bench, const Place& place, DXGI_FORMAT view) {
  const Subresource whole = bench.memory().describe(place);
  const bool is_texel = !whole.is_buffer;
  const ByteView bytes = bench.memory().bytes_at(place);
  Witness found{.use = {.sort = is_texel ? MemoryUse::Sort::Texel : MemoryUse::Sort::Word,
                        .offset = place.x,
                        .place = place},
                .format = is_texel ? whole.reading_format(view) : view,
                .bytes = {bytes.begin(), bytes.end()}};
  const cpu::Codec* codec = cpu::Codec::of(found.format);
  watch::read_words(codec && codec->bytes == bytes.size() ? codec : nullptr, bytes, found.use,
                    place.y % 4 * 4 + place.x % 4);
  bench.memory().complete_witness(found);
  return found;
}

Witness target_witness(const cpu::View& target, cpu::SamplePlace place) {
  const uint8_t* const texel = cpu::texel_in(target, place);
  Witness left{.use = {.kind = MemoryUse::Kind::Write,
                       .sort = MemoryUse::Sort::Target,
                       .stage = Stage::Pixel,
                       .place = watch::place_in(target, place)},
               .format = target.codec->format,
               .bytes = {texel, texel + target.codec->bytes}};
  watch::read_words(target.codec, left.bytes, left.use);
  return left;
}

void keep_to_group(Work& work, std::array<uint32_t, 3> thread) {
  const cpu::Shader* shader = work.pipeline.shader(Stage::Compute);
  if (!shader) unknowable("its pipeline has no compute shader");
  const cpu::Grid size = shader->module.group, groups = work.draw.groups;
  uint64_t group = 0;
  for (const size_t axis : {2, 1, 0}) {
    const uint32_t first = work.call.first_group[axis];
    if (size[axis] == 0 || thread[axis] / size[axis] - first >= groups[axis])
      bad_input("the dispatch has no thread {},{},{}: it has {} by {} by {}", thread[0], thread[1],
                thread[2], uint64_t{groups[0]} * size[0], uint64_t{groups[1]} * size[1],
                uint64_t{groups[2]} * size[2]);
    group = group * groups[axis] + (thread[axis] / size[axis] - first);
  }
  work.groups = {0, group};
  if (shader->module.has([](const ir::Op& op) {
        return ir::takes_handle(op.code) &&
               (ir::is_atomic(op.code) || op.code == ir::Code::Counter);
      }))
    work.run();
  work.groups = {group, group + 1};
}

}  // namespace fp::redo
