// Gives each acceleration structure memory of the size that this driver needs, and builds again
// those from before the capture.
#pragma once

#include "base/error.h"
#include "d3d12/player/gpu.h"
#include "d3d12/replay/replayed_objects.h"

namespace fp {

// An interface for ray tracing, state objects or work graphs.
template <class Interface>
Com<Interface> needed(IUnknown* object) {
  Com<Interface> found = object ? query<Interface>(object) : Com<Interface>();
  if (!found) runtime_failed("this runtime lacks an interface of rays or state objects");
  return found;
}

// Records on a list of the replay's own, runs it and waits.
using RunNow = std::function<void(const std::function<void(ID3D12GraphicsCommandList*)>&)>;

class ReplayedStructures {
 public:
  ReplayedStructures(const Gpu& gpu, ReplayedObjects& objects, RunNow run_now)
      : gpu_(gpu), objects_(objects), run_now_(std::move(run_now)) {}

  void build(const steps::Structure& record, StepSource& source);
  // Makes room for what the submission builds or copies, since its calls and descriptors may name
  // that memory before it does.
  void make_room(const steps::Submission& submission);

  // Builds share it, and so must not overlap.
  uint64_t scratch() const { return scratch_->GetGPUVirtualAddress(); }

 private:
  uint64_t measure(const BuildDesc& desc);
  void reserve(uint64_t captured, uint64_t size);

  const Gpu& gpu_;
  ReplayedObjects& objects_;
  RunNow run_now_;
  Owned<ID3D12Resource> scratch_;
  uint64_t scratch_size_ = 0;
};

// All that came before on the list is done with every structure, scratch and backing memory.
void wait_for_writes(ID3D12GraphicsCommandList* list);

}  // namespace fp
