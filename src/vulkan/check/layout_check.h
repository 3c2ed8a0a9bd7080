// Finds barriers and uses that take an image to be in another layout than it is.
#pragma once

#include <unordered_map>

#include "model/findings.h"
#include "vulkan/check/touch.h"

namespace fp::vk::checking {

class LayoutCheck {
 public:
  // With `is_doubtful`, barriers may have run in another order than the capture has them.
  LayoutCheck(Findings& findings, bool is_doubtful)
      : findings_(findings), is_doubtful_(is_doubtful) {}

  // It changes the layouts that the images hold.
  void see(const Action& action, std::span<const Touch> touches, EventSite at);
  void present(Object& image, EventSite at);
  // Work outside the capture has changed its layouts.
  void forget(ObjectId image) { causes_.erase(image); }

 private:
  void begin_pass(const RenderPass& pass, EventSite at);
  void transition(const Barrier& barrier, EventSite at);
  // The access names the layout that is claimed.
  void require(const Access& access, Finding finding, std::string_view claim);
  std::vector<EventSite>& causes_of(const Object& image);

  Findings& findings_;
  bool is_doubtful_;
  // The event that gave each subresource its layout.
  std::unordered_map<ObjectId, std::vector<EventSite>> causes_;
};

}  // namespace fp::vk::checking
