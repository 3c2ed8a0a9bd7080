// What barriers, waits for events and the dependencies of render passes put in order on one queue.
#pragma once

#include "format/ids.h"
#include "vulkan/check/stages.h"
#include "vulkan/interpret/action.h"

namespace fp::vk::checking {

// Bytes of memory, which buffers may share, or subresources of an image.
struct Span {
  ObjectId owner = ObjectId::None;
  Range range;
};

// Subresources that follow each other make one.
std::vector<Span> spans_of(const Access& access);

// How far the dependencies behind one use have come.
struct Reach {
  size_t next = 0;     // The first that has not been looked at.
  Stages waiting = 0;  // These stages of later work wait for it.
  Stages seeing = 0;   // These also see what it wrote.
  bool is_flushed = false;
};

class Dependencies {
 public:
  // A render pass has those that lead into a subpass before the call's own uses, and those that
  // lead out of one behind them.
  void add_before(const Action& action, int64_t event);
  void add_after(const Action& action);

  Reach start() const { return {.next = all_.size()}; }
  // Whether one of the stages `later` now waits for the use, and sees it if it is a write.
  bool orders(const Span& used, Stages stages, int64_t event, bool writes, Stages later,
              Reach& reach) const;

 private:
  struct Dependency {
    Stages before = 0, after = 0;
    bool flushes = false;
    bool shows = false;
    Span span;                       // With no owner it is about all memory.
    int64_t last_event = INT64_MAX;  // It waits for no later one.
  };

  void add(const Barrier& barrier, int64_t last_event = INT64_MAX);
  void add_of_pass(const RenderPass& pass, auto is_wanted);

  std::vector<Dependency> all_;
  int64_t last_set_ = 0;  // Of any event.
};

}  // namespace fp::vk::checking
