#include "vulkan/plan/known_contents.h"

namespace fp::vk {
namespace {

// Constants for each draw lie side by side, and would otherwise each be a copy.
constexpr uint64_t kPageBytes = 4096;

bool cpu_can_write(const Object& image) {
  return image.changes_unseen || (image.place.memory && image.place.memory->changes_unseen &&
                                  image_of(image).info.tiling != VK_IMAGE_TILING_OPTIMAL);
}

}  // namespace

MemoryRange memory_range(const Object& buffer, Range bytes) {
  const uint64_t start = buffer.place.offset;
  return {buffer.place.memory ? buffer.place.memory.get() : &buffer,
          {start + bytes.first, start + bytes.end}};
}

void KnownContents::start_submission() {
  ++submission_;
  disturbed_.clear();
  wanted_.clear();
}

std::vector<Copy> KnownContents::finish_submission() {
  std::vector<Copy> copies;
  for (const auto& [buffer, ranges] : std::exchange(wanted_, {}) | std::views::values) {
    const bool is_mapped = memory_range(*buffer, {}).memory->changes_unseen;
    for (const auto [first, end] : ranges.ranges()) {
      add_in_pieces({.kind = is_mapped ? CopyKind::CpuWrite : CopyKind::Initial,
                     .region = {buffer->id, 0, first, end - first}},
                    true, copies);
    }
  }
  return copies;
}

KnownContents::KnownMemory& KnownContents::known_memory(const Object& memory) {
  KnownMemory& found = memories_[memory.id];
  if (std::exchange(found.submission, submission_) != submission_ && memory.changes_unseen)
    found.known = {};
  return found;
}

KnownContents::KnownImage& KnownContents::known_image(const Object& image) {
  KnownImage& found = images_[image.id];
  if (found.states.empty()) {
    found.states.resize(image_of(image).subresources());
    if (image.place.memory)
      known_memory(*image.place.memory).images.push_back(image.shared_from_this());
  }
  if (std::exchange(found.submission, submission_) == submission_) return found;
  const uint32_t writes = image.host_writes;
  if (std::exchange(found.host_writes, writes) != writes || cpu_can_write(image))
    std::ranges::replace(found.states, State::Known, State::Stale);
  return found;
}

void KnownContents::use(const Access& access, uint32_t before_call, const DraftLayouts& layouts,
                        std::vector<Copy>& copies) {
  const Object& resource = *access.resource;
  if (resource.is_buffer()) return use_buffer(access, before_call, copies);
  std::vector<State>& states = known_image(resource).states;
  image_of(resource).for_each(access.part, [&](uint32_t subresource) {
    State& state = states[subresource];
    if (state == State::Known || has_no_contents(layouts.of(resource, subresource))) return;
    const State was = std::exchange(state, State::Known);
    if (access.fills) return;
    const bool is_lost = was == State::Lost;
    copies.push_back({.kind = is_lost               ? CopyKind::Undefined
                              : was == State::Stale ? CopyKind::CpuWrite
                                                    : CopyKind::Initial,
                      .region = whole_subresource(resource, subresource),
                      .place = {before_call},
                      .owner = is_lost ? before_call - 1 : kNoCall});
  });
  if (!access.writes || !resource.place.memory) return;
  KnownMemory& memory = known_memory(*resource.place.memory);
  const Range all{resource.place.offset, resource.place.offset + resource.place.size};
  memory.known.remove(all);
  memory.lost.add(all);
  overwrite_images(memory, all, &resource);
}

void KnownContents::use_buffer(const Access& access, uint32_t before_call,
                               std::vector<Copy>& copies) {
  const Object& buffer = *access.resource;
  const auto [whole, used] = memory_range(buffer, access.bytes);
  KnownMemory& memory = known_memory(*whole);
  if (access.writes) overwrite_images(memory, used, nullptr);
  if (memory.known.holds(used)) return;
  const uint64_t start = buffer.place.offset;
  if (access.fills) {
    memory.lost.remove(used);
    return memory.known.add(used);
  }
  for (const Range lost : memory.lost.ranges(used)) {
    add_in_pieces({.kind = CopyKind::Undefined,
                   .region = {buffer.id, 0, lost.first - start, lost.end - lost.first},
                   .place = {before_call},
                   .owner = before_call - 1},
                  true, copies);
    memory.lost.remove(lost);
    memory.known.add(lost);
  }
  const Range pages{std::max(used.first / kPageBytes * kPageBytes, start),
                    std::min(align_up(used.end, kPageBytes), start + size_of_buffer(buffer))};
  auto& [named, wanted] = wanted_[buffer.id];
  named = &buffer;
  for (const Range unknown : memory.known.missing(pages)) {
    for (const Range part : memory.lost.missing(unknown)) {
      wanted.add({part.first - start, part.end - start});
      memory.known.add(part);
    }
  }
}

// A replay gives each image memory of its own, so what another resource leaves in one is copied.
void KnownContents::overwrite_images(KnownMemory& memory, Range range, const Object* writer) {
  std::erase_if(memory.images, [&](const auto& image) {
    const Placement& place = image->place;
    if (image.get() == writer || place.offset >= range.end ||
        place.offset + place.size <= range.first)
      return false;
    const auto known = images_.find(image->id);
    if (known == images_.end()) return true;
    std::ranges::fill(known->second.states, State::Lost);
    disturb(*image);
    return false;
  });
}

void KnownContents::lose(const Access& part) {
  const Object& resource = *part.resource;
  if (resource.is_buffer()) {
    const auto [whole, range] = memory_range(resource, part.bytes);
    known_memory(*whole).known.remove(range);
    return known_memory(*whole).lost.add(range);
  }
  std::vector<State>& states = known_image(resource).states;
  image_of(resource).for_each(part.part, [&](uint32_t index) { states[index] = State::Lost; });
}

void KnownContents::doubt(const Object& image) {
  std::ranges::replace(known_image(image).states, State::Known, State::Unseen);
}

void KnownContents::forget(ObjectId object) {
  images_.erase(object);
  memories_.erase(object);
}

}  // namespace fp::vk
