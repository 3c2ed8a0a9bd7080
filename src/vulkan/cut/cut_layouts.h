// Keeps a cut's images in the layouts that they have in the original, whose barriers it lacks.
#pragma once

#include <set>

#include "vulkan/interpret/action.h"
#include "vulkan/plan/steps.h"

namespace fp::vk::cutting {

class CutLayouts {
 public:
  // The image, which the cut keeps, may have changed its layouts in the original.
  void doubt(Object& image) { doubted_[image.id] = image.shared_from_this(); }
  // A barrier that the cut has too.
  void follow(const Barrier& barrier);
  // Gives the transitions that bring the cut's images up to date.
  std::vector<VkImageMemoryBarrier> catch_up();

  bool has_contents(const Region& of_image) const;
  // A subresource gets its first layout before its submission, so that its contents can go in.
  std::vector<step::Layouts> end_submission();

 private:
  struct Layouts {
    std::vector<VkImageLayout> now, at_start;
  };

  Layouts& of(const Object& image);

  std::map<ObjectId, ObjectPtr> doubted_;
  std::map<ObjectId, Layouts> all_;
  std::set<ObjectId> with_first_layouts_;
};

}  // namespace fp::vk::cutting
