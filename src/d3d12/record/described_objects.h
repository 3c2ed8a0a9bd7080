// Describes each object when it is first needed, and keeps what was learnt of it. Nothing reaches
// the spool until it is asked to write.
#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "d3d12/record/journal.h"
#include "d3d12/record/learnt.h"
#include "d3d12/record/written_slots.h"

namespace fp::record {

struct Described {
  ObjectPtr object;
  const Learnt* learnt = nullptr;
  WrittenSlots slots;                // Of a descriptor heap.
  std::map<Tile, TileMemory> tiles;  // Of a reserved resource, as last written.
  std::set<Tile> known_tiles;        // Those whose contents are in the capture.
};

// Only one DescribedObjects at a time can follow renamings and destructions.
enum class Changes : uint8_t { Followed, Ignored };

class DescribedObjects {
 public:
  explicit DescribedObjects(Changes changes) : changes_(changes) {}
  ~DescribedObjects() { forget_all(); }

  // After the objects that it is made from, unless that was done.
  Described& describe(const ObjectPtr& object);

  // Writes the objects that were described since the last time, as they were then, and the step.
  void write(Journal& journal, const auto& step) {
    write_new(journal);
    journal.write(step);
  }
  // The same for a step that `make` gives later, on another thread.
  void write_later(Journal& journal, auto make) {
    write_new(journal);
    journal.write_later([make = std::move(make)](SpoolChunks& out) { add_step(out, make()); });
  }
  // The same, with the renamings and destructions since the last call. Returns the destroyed.
  std::vector<ObjectId> write_changes(Journal& journal);

  bool empty() const { return described_.empty(); }
  void forget_all();
  void forget_shaders() { shaders_.clear(); }

 private:
  void add(auto step) {
    unwritten_.emplace_back([step = std::move(step)](SpoolChunks& out) { add_step(out, step); });
  }
  void write_new(Journal& journal);
  void describe_created(const Creation& creation, Described& described);
  void describe_shader(const ShaderPtr& shader);

  std::vector<std::function<void(SpoolChunks&)>> unwritten_;
  Changes changes_;
  std::unordered_map<ObjectId, Described> described_;
  std::unordered_set<Hash> shaders_;
};

}  // namespace fp::record
