// Which bytes a replay would have at this point of a capture, and so which must be copied for it.
#pragma once

#include <unordered_map>

#include "model/range_set.h"
#include "vulkan/interpret/layouts.h"
#include "vulkan/plan/plan.h"

namespace fp::vk {

// The memory that a buffer's bytes count in, and where a range of the buffer lies there.
struct MemoryRange {
  const Object* memory;  // The buffer itself, if it is sparse.
  Range range;
};
MemoryRange memory_range(const Object& buffer, Range bytes);

class KnownContents {
 public:
  void start_submission();
  // The ranges of buffers to read before it. Those in memory that the CPU can write have the kind
  // CpuWrite, and are to be kept only as far as they have changed.
  std::vector<Copy> finish_submission();

  // Adds to `copies` what must be read right before that call, for this use.
  void use(const Access& access, uint32_t before_call, const DraftLayouts& layouts,
           std::vector<Copy>& copies);
  // The program has given up what the part holds.
  void lose(const Access& part);
  // Something outside the capture has had the image.
  void doubt(const Object& image);
  void forget(ObjectId object);

  // The images of which a part has become unknown in this submission, in order, with repeats.
  std::span<const Object* const> disturbed() const { return disturbed_; }
  void disturb(const Object& image) { disturbed_.push_back(&image); }

 private:
  enum class State : uint8_t { Unseen, Known, Stale, Lost };

  struct KnownImage {
    std::vector<State> states;
    uint64_t submission = 0;  // The last that used it.
    uint32_t host_writes = 0;
  };

  struct KnownMemory {
    RangeSet known;
    RangeSet lost;  // An image has written there.
    uint64_t submission = 0;
    std::vector<std::shared_ptr<const Object>> images;
  };

  KnownImage& known_image(const Object& image);
  KnownMemory& known_memory(const Object& memory);
  void use_buffer(const Access& access, uint32_t before_call, std::vector<Copy>& copies);
  void overwrite_images(KnownMemory& memory, Range range, const Object* writer);

  std::unordered_map<ObjectId, KnownImage> images_;
  std::unordered_map<ObjectId, KnownMemory> memories_;
  uint64_t submission_ = 0;
  std::map<ObjectId, std::pair<const Object*, RangeSet>> wanted_;  // By buffer.
  std::vector<const Object*> disturbed_;
};

}  // namespace fp::vk
