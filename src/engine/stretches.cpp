#include "engine/stretches.h"

#include "base/error.h"
#include "inspect/missing_write.h"

namespace fp {
namespace {

constexpr size_t kStretchesKept = 32;
constexpr uint64_t kRedoneBytesKept = 1024 * kMiB;

Bytes part_of(ByteView all, Range range) {
  return {all.begin() + std::min<uint64_t>(range.first, all.size()),
          all.begin() + std::min<uint64_t>(range.end, all.size())};
}

bool is_only_tiles(const ResourceChange& write) {
  return write.kind == "tile" || write.kind == "mapping";
}

}  // namespace

LiveBytes live_bytes_in(BufferContents& buffers) {
  return [&buffers](uint64_t event, const Region& region) -> std::optional<Bytes> {
    BufferBytes found = buffers.before(event, region.resource, region.first, region.count);
    return found.holds(0, region.count) ? std::optional(std::move(found.bytes)) : std::nullopt;
  };
}

ReadyStretch& Stretches::open(EventSpan events) {
  if (!open_.contains(events))
    open_.emplace(events, ReadyStretch{.stretch = prober_->open(events, live_bytes_in(buffers_)),
                                       .first_redone = events.first});
  ReadyStretch& found = open_.at(events);
  found.last_use = ++uses_;
  return found;
}

// A list, not recursion: with few checkpoints, inputs can lead back through a whole capture.
ReadyStretch& Stretches::ready(EventSpan events, const Progress& progress) {
  uint64_t done = 0;
  for (std::vector wanted{events}; !wanted.empty();) {
    progress("Preparing", done, done + wanted.size());
    ReadyStretch& last = open(wanted.back());
    const std::vector<EventSpan> first =
        last.is_supplied ? std::vector<EventSpan>() : supply(wanted.back(), last);
    if (first.empty()) wanted.pop_back();
    done += first.empty();
    wanted.insert(wanted.end(), first.rbegin(), first.rend());
  }
  return open(events);
}

std::vector<EventSpan> Stretches::supply(EventSpan events, ReadyStretch& into) {
  const StretchNeeds& needs = into.stretch->needs();
  std::set<EventSpan> first(needs.builds.begin(), needs.builds.end());
  std::vector<std::pair<const StretchInput*, TracedPart>> parts;
  for (const StretchInput& input : needs.inputs) {
    for (const TracedPart& part : chains_.pieces_of({.event = events.first}, input.region)) {
      if (input.idle && !part.copy) continue;
      if (part.redone_by) first.insert(*part.redone_by);
      parts.emplace_back(&input, part);
    }
  }
  std::erase_if(first,
                [&](EventSpan each) { return open_.contains(each) && open_.at(each).is_supplied; });
  if (!first.empty()) return {first.begin(), first.end()};

  // In the order of their writes, a stretch gives all of them in one run.
  std::ranges::stable_sort(parts, {}, [](const auto& each) {
    return each.second.redone_by ? each.second.writer->event : 0;
  });
  std::vector<Supply> supplies;
  for (const auto& [input, part] : parts) {
    if (part.writer && is_only_tiles(*part.writer)) add_tiles(events.first, part.region, supplies);
    add_input(*input, part, into, supplies);
  }
  std::vector<std::shared_ptr<Stretch>> builds;
  for (const EventSpan each : needs.builds) {
    const ReadyStretch& build = open(each);
    builds.push_back(build.stretch);
    into.doubts.insert(build.doubts.begin(), build.doubts.end());
  }
  into.doubts.insert(needs.left_out.begin(), needs.left_out.end());
  into.stretch->supply(std::move(supplies), std::move(builds));
  into.is_supplied = true;
  return {};
}

// A small part of a large copy costs only the chunks that hold it.
Bytes Stretches::live_bytes(const TracedPart& part, Range range) {
  const FrameFile& file = buffers_.origins().file();
  const uint64_t size = file.blob_size(part.copy->blob),
                 each = size / (part.copy->end - part.copy->start);
  const uint64_t first = part.from * each + std::min(range.first, part.region.count * each),
                 end = part.from * each + std::min(range.end, part.region.count * each);
  if (range.end < UINT64_MAX) return file.blob_part(part.copy->blob, first, end - first);
  return part_of(buffers_.blob(part.copy->blob), {first, end});
}

void Stretches::add_input(const StretchInput& input, const TracedPart& part, ReadyStretch& into,
                          std::vector<Supply>& supplies) {
  const Region& region = part.region;
  if (part.copy) {
    supplies.push_back({.region = region,
                        .name = hash_from_hex(part.copy->blob).value_or(Hash{}),
                        .from = part.from,
                        .bytes = [this, part](Range range) { return live_bytes(part, range); }});
    return;
  }
  if (part.redone_by) {
    const ReadyStretch& earlier = open(*part.redone_by);
    RedoneInput& redone = redone_[{part.writer->event, region}];
    if (!redone.bytes) {
      redone.bytes = std::make_shared<Bytes>(
          earlier.stretch->read({.event = part.writer->event, .after = true}, region));
      redone.name = hash_bytes(*redone.bytes);
    }
    supplies.push_back(
        {.region = region, .name = redone.name, .bytes = [bytes = redone.bytes](Range range) {
           return part_of(*bytes, range);
         }});
    into.first_redone = std::min(into.first_redone, earlier.first_redone);
    into.doubts.insert(earlier.doubts.begin(), earlier.doubts.end());
    return;
  }
  // A root view reaches to its buffer's end, far past what the capture found its shader to read.
  if (part.writer ? part.writer->kind == "tile" : !input.written) return;
  into.doubts.insert(text("zeroes stand for resource {}, since {}", region.resource,
                          unknown_reason(part.writer ? std::optional(missing_write(
                                                           buffers_.origins().file(), *part.writer))
                                                     : std::nullopt)));
  if (part.writer && is_only_tiles(*part.writer)) return;
  into.unknown_inputs.insert(region);
  supplies.push_back({.region = region, .bytes = [](Range) { return Bytes(); }});
}

void Stretches::add_tiles(uint64_t event, const Region& region, std::vector<Supply>& supplies) {
  Statement row = buffers_.origins().file().prepare(
      "SELECT start, blob FROM contents WHERE resource = ? AND subresource = ? AND kind = 'tile' "
      "AND event <= ? ORDER BY event");
  for (row.with(region.resource, region.subresource, event); row.step();) {
    supplies.push_back({.region = {region.resource, region.subresource, row.number(0)},
                        .is_tile = true,
                        .bytes = [this, blob = row.string(1)](Range range) {
                          return part_of(buffers_.blob(blob), range);
                        }});
  }
}

void Stretches::trim() {
  uint64_t size = 0;
  for (const RedoneInput& each : redone_ | std::views::values)
    size += each.bytes ? each.bytes->size() : 0;
  if (size > kRedoneBytesKept) redone_.clear();
  if (open_.size() <= kStretchesKept) return;
  std::vector<uint64_t> uses;
  for (const ReadyStretch& each : open_ | std::views::values) uses.push_back(each.last_use);
  std::ranges::sort(uses, std::greater());
  std::erase_if(open_,
                [&](const auto& each) { return each.second.last_use <= uses[kStretchesKept]; });
}

}  // namespace fp
