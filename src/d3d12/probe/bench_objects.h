// The objects on the bench: those of the capture that a stretch needs, made only then, and its own.
#pragma once

#include "d3d12/probe/flat_stretch.h"
#include "d3d12/replay/replay.h"

namespace fp::probe {

class BenchObjects : public StepFilter {
 public:
  // `observer` is given what the bench reads.
  BenchObjects(Timeline& timeline, ID3D12Device* device, ReplayObserver& observer,
               ReplayOptions options);

  // Gives the resources that it let go, since they were not alive then.
  std::vector<ResourceInfo> stage(const FlatStretch& stretch);
  StepRunner& runner() { return *runner_; }
  ObjectId queue() const { return queue_; }
  Timeline& timeline() { return timeline_; }

  // With the states that it has on the bench. Null if it is not made.
  TrackedResource* resource(ObjectId id);
  // The call that made one of the capture's objects.
  Bytes call_of(ObjectId id) const;

  // These two throw an Error for an unknown answer if the runtime refuses.
  ObjectId add_resource(const D3D12_RESOURCE_DESC& desc);
  // Equal calls give the same object.
  ObjectId add_object(const Bytes& call);
  void remove(ObjectId id);

  // It stays valid.
  ByteView add_shader(ByteView bytecode);
  // The id of a copy that has these bytes, for one use.
  uint64_t add_contents(Bytes bytes);
  uint64_t new_number() { return next_number_++; }

  std::optional<Bytes> contents(uint64_t copy) override;
  Bytes shader(Hash hash) override;

 private:
  void make(ObjectId id);
  void make_resource(steps::Resource resource);
  std::vector<ObjectId> parts_of(ObjectId id) const;
  void run_own(const Step& step);

  Timeline& timeline_;
  ReplayOptions options_;
  std::shared_ptr<StepRunner> runner_;
  uint64_t next_number_;
  ObjectId device_ = ObjectId::None;
  ObjectId queue_ = ObjectId::None;
  std::map<ObjectId, ObjectId> queues_;  // By device.
  std::set<ObjectId> made_;
  std::set<ObjectId> mortal_;  // Those whose addresses or handles a later object may have.
  std::unordered_map<ObjectId, TrackedResource> resources_;
  std::map<Bytes, ObjectId> added_;
  std::map<Hash, Bytes> shaders_;
  std::map<uint64_t, Bytes> contents_;
};

}  // namespace fp::probe
