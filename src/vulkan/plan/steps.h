// Vulkan's own steps of a capture, which stand in an order that the GPU could have run. An object's
// step comes before the first that names it. steps.cpp says how each is stored.
#pragma once

#include <variant>

#include "model/common_steps.h"
#include "vulkan/interpret/set_contents.h"
#include "vulkan/plan/plan.h"

namespace fp::steps::vulkan {

struct Created {
  static constexpr Kind kind = Kind::Created;
  ObjectId id{};
  Bytes info;  // Its tag says what sort of object it is.
  uint32_t traits = 0;
  ObjectId memory{};
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t address = 0;
  uint64_t opaque_address = 0;
};

// Those in which work from outside the capture left an image.
struct Layouts {
  static constexpr Kind kind = Kind::Layouts;
  ObjectId image{};
  std::vector<VkImageLayout> all;
};

struct Slot {
  uint32_t index = 0;
  vk::Descriptor descriptor;  // With ids.
};

// What changed, since it was last given, of all that the next submission can reach in a set.
struct Descriptors {
  static constexpr Kind kind = Kind::Descriptors;
  ObjectId set{};
  std::vector<Slot> slots;
  Bytes bytes;  // All of its inline uniform blocks, or none if they are as they were.
};

// What the next submission needs in its resources: a plan with no calls.
struct Contents {
  static constexpr Kind kind = Kind::Contents;
  vk::Plan plan;
};

struct SemaphoreUse {
  ObjectId semaphore{};
  uint64_t value = 0;  // 0 for a binary one.
  uint64_t stages = 0;
};

// One batch of a vkQueueSubmit.
struct Submission {
  static constexpr Kind kind = Kind::Submission;
  ObjectId queue{};
  std::vector<SemaphoreUse> waits, signals;
  std::vector<ObjectId> lists;
  Bytes calls;  // As interpret() takes them.
  vk::Plan plan;
};

struct QueueCall {
  static constexpr Kind kind = Kind::QueueCall;
  ObjectId queue{};
  Bytes call;
};

struct Present {
  static constexpr Kind kind = Kind::Present;
  ObjectId queue{};
  ObjectId image{};
  vk::Plan plan;
};

// clang-format off
#define FP_EACH_VULKAN_STEP(X)                                                     \
  X(vulkan::Created) X(vulkan::Layouts) X(vulkan::Descriptors) X(vulkan::Contents) \
  X(vulkan::Submission) X(vulkan::QueueCall) X(vulkan::Present)
// clang-format on

}  // namespace fp::steps::vulkan

FP_EACH_VULKAN_STEP(FP_DECLARE_STORED_FORM)

namespace fp::vk {

namespace step = steps::vulkan;

// All that a file keeps for a replay.
using StepBody =
    std::variant<step::Created, step::Layouts, step::Descriptors, step::Contents, step::Submission,
                 step::QueueCall, step::Present, steps::Name, steps::Destroyed, steps::Restart>;

// Throws an Error for bad input.
StepBody step_body(int64_t kind, ByteView bytes);

struct Object;
step::Created created_step(const Object& object);

}  // namespace fp::vk
