// Turns calls into actions. Only this knows what a call means.
#pragma once

#include <functional>

#include "vulkan/interpret/action.h"

namespace fp::vk {

// Serves one submission.
class Interpreter {
 public:
  // It gives pointers to Objects.
  explicit Interpreter(api::Translator& objects) : objects_(objects) {}

  // The action lasts until the next. Throws an Error for bad input.
  const Action& next(ByteReader& in);

 private:
  api::Translator& objects_;
  api::Arena arena_;
  ListState state_;
  std::optional<Action> action_;
  uint32_t calls_ = 0;
};

// `calls` are those of all its command buffers, each from its vkBeginCommandBuffer to its
// vkEndCommandBuffer. Those of a secondary one follow the call that executes it.
void interpret(ByteView calls, api::Translator& objects,
               const std::function<void(const Action&)>& take);

// For when only the kinds of the calls matter.
api::Translator& no_objects();

}  // namespace fp::vk
