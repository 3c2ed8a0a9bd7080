#include "vulkan/cut/cut_layouts.h"

#include "vulkan/interpret/layouts.h"
#include "vulkan/player/transitions.h"
#include "vulkan/rewrite/added_calls.h"

namespace fp::vk::cutting {

CutLayouts::Layouts& CutLayouts::of(const Object& image) {
  Layouts& found = all_[image.id];
  found.now.resize(image.layouts.size());
  found.at_start.resize(image.layouts.size());
  return found;
}

void CutLayouts::follow(const Barrier& barrier) {
  if (!barrier.changes_layout()) return;
  std::vector<VkImageLayout>& now = of(*barrier.what.resource).now;
  image_of(*barrier.what.resource).for_each(barrier.what.part, [&](uint32_t index) {
    now[index] = barrier.new_layout;
  });
}

std::vector<VkImageMemoryBarrier> CutLayouts::catch_up() {
  std::vector<VkImageMemoryBarrier> barriers;
  for (const auto& [id, image] : std::exchange(doubted_, {})) {
    const Image& facts = image_of(*image);
    Layouts& own = of(*image);
    // Planes that change alike go together, since a device need not let them part.
    std::map<std::tuple<uint32_t, uint32_t, VkImageLayout, VkImageLayout>, uint32_t> changes;
    for (uint32_t index = 0; index < own.now.size(); ++index) {
      const VkImageLayout wanted = image->layouts[index];
      if (has_no_contents(wanted) || wanted == own.now[index]) continue;
      const VkImageLayout before = std::exchange(own.now[index], wanted);
      const SubresourcePlace place = facts.place_of(index);
      if (has_no_contents(before)) {
        own.at_start[index] = wanted;
        with_first_layouts_.insert(id);
      } else {
        changes[{place.mip, place.slice, before, wanted}] |=
            facts_of(facts.info.format).planes > 0 ? VkFlags{VK_IMAGE_ASPECT_COLOR_BIT}
                                                   : aspect_of(facts.info.format, place.plane);
      }
    }
    for (const auto& [change, aspects] : changes) {
      const auto [mip, slice, from, to] = change;
      barriers.push_back(
          image_barrier(editing::id_handle<VkImage>(id), {aspects, mip, 1, slice, 1}, from, to));
    }
  }
  return barriers;
}

bool CutLayouts::has_contents(const Region& of_image) const {
  const auto found = all_.find(of_image.resource);
  return found != all_.end() && !has_no_contents(found->second.now[of_image.subresource]);
}

std::vector<step::Layouts> CutLayouts::end_submission() {
  std::vector<step::Layouts> firsts;
  for (const ObjectId id : std::exchange(with_first_layouts_, {}))
    firsts.push_back({id, all_.at(id).at_start});
  for (Layouts& each : all_ | std::views::values) each.at_start = each.now;
  return firsts;
}

}  // namespace fp::vk::cutting
