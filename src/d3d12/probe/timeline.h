// A capture's steps in memory, and the program's objects at any one of its submissions.
#pragma once

#include "d3d12/stored/stored_objects.h"
#include "model/moment.h"

namespace fp::probe {

class TimelineObjects : public StoredObjects {
 public:
  using StoredObjects::StoredObjects;
  Descriptor descriptor(ObjectId heap, uint32_t index) override;

  std::map<std::pair<ObjectId, uint32_t>, Descriptor> seen_slots;
};

// What stands when a submission starts, apart from its objects' descriptions.
struct Standing {
  size_t step = 0;
  std::set<ObjectId> alive;              // Resources and descriptor heaps.
  std::map<ObjectId, ObjectId> devices;  // By queue.
  std::map<ObjectId, std::map<Tile, TileMemory>> tiles;
  std::vector<size_t> structures;  // The steps of those from before the capture.
  std::vector<EventSpan> builds;
};

class Timeline {
 public:
  explicit Timeline(StepSource& source);

  StepSource& source() { return source_; }
  const Step& step(size_t index) const { return steps_.at(index); }
  // Those that make the object. Empty for one that no step makes.
  std::span<const size_t> steps_of(ObjectId object) const;

  // To the start of the submission that has the event. Throws an Error if none has.
  const Standing& seek(uint64_t event);
  // Their states may be moved on, since the next seek() puts them back.
  TimelineObjects& objects() { return *objects_; }

 private:
  // All of a submission that matters to later ones.
  struct Digest {
    Bytes barriers;
    std::vector<EventSpan> builds;
  };

  void follow(const Step& step);
  void pass_submission();

  StepSource& source_;
  std::vector<Step> steps_;
  std::map<uint64_t, size_t> submissions_;  // By last event.
  std::map<ObjectId, std::vector<size_t>> made_by_;
  std::map<size_t, Digest> digests_;
  std::map<Hash, std::shared_ptr<const PipelineShader>> shaders_;
  std::optional<TimelineObjects> objects_;
  Standing standing_;
};

// Extends the last of `builds` if `joins`, as it does with no other work between the two.
void add_build(std::vector<EventSpan>& builds, uint64_t event, bool joins);

}  // namespace fp::probe
