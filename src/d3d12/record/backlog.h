// What submitted work does to the states of resources and to its queue's markers. Nothing needs
// those until a capture starts, so a submission only copies its lists' effects here, and a thread
// that starts to record a list follows them.
#pragma once

#include "d3d12/record/object.h"

namespace fp::record {

// Safe on any thread. Its locks are never held while the runtime is called.
class Backlog {
 public:
  // Adds the lists, and submits them with no lock held. False while it is closed.
  bool pass_on(Object& queue, std::span<ID3D12CommandList* const> lists,
               std::span<const ByteView> effects);

  // The same for a signal, which needs no more than its promise.
  std::optional<HRESULT> pass_on(Object& queue, Object& fence, uint64_t value);

  enum class Part : uint8_t {
    List,           // The effects of a list.
    MarkersOfList,  // The same, where the planner has moved the states.
    QueueCall
  };
  // One submission or call, in the order in which the GPU can run them.
  void add(Object& queue, Part part, std::span<const ByteView> effects);

  // If it is closed, nothing changes states or markers after this.
  void catch_up();
  // The same, unless another thread is at it.
  void help();

  // While it is closed more often than opened, all work must go through the session.
  void close();
  void open();
  // Once it is closed: until the runtime has all that was passed on.
  void wait_for_runtime() const;

 private:
  struct Entry {
    ObjectId queue{};
    D3D12_COMMAND_LIST_TYPE type{};
    Part part{};
    bool is_last = false;  // Of its submission.
    size_t size = 0;
  };
  struct Work {
    std::vector<Entry> entries;
    ByteWriter calls;
  };

  void append(Object& queue, Part part, std::span<const ByteView> effects);
  void follow_all();

  std::array<Work, 2> both_;
  SpinLock lock_;  // Over these two.
  uint32_t closings_ = 0;
  Work* added_ = both_.data();
  std::atomic<size_t> bytes_ = 0;  // Of what was added.
  std::atomic<uint32_t> passing_ = 0;
  std::mutex following_;
};

Backlog& backlog();

// Takes it out of the registry, once the barriers that name it have had their effect on others.
void unregister(Object& object);

}  // namespace fp::record
