// Decides which copy holds a part of a resource at a moment, or else which write is missing. Every
// command and view asks here, so that none offers older bytes as the value.
#pragma once

#include <map>
#include <memory>

#include "inspect/range_index.h"
#include "inspect/resource_changes.h"
#include "model/moment.h"

namespace fp {

// From the flags --event, --after and --command. Empty with neither. Both, or a wrong id, throw an
// Error.
std::optional<Moment> given_moment(const FrameFile& file, std::optional<uint64_t> event,
                                   std::optional<uint64_t> after,
                                   std::optional<uint64_t> command = std::nullopt);

// Where a run of bytes, or of slices, comes from. With neither a copy nor a missing write, the
// capture never saw it.
struct Origin {
  uint64_t at = 0;  // Within the range that was asked for.
  uint64_t count = 0;
  const ResourceChange* copy = nullptr;
  uint64_t from = 0;     // Within the copy.
  bool carried = false;  // The copy is of another buffer or place, from which a call copied it.
  const ResourceChange* missing = nullptr;
};

// Those of the resources that share bytes, in their order.
struct IndexedChanges {
  std::vector<ResourceChange> all;
  RangeIndex index;
};

// Remembers what it has read, so keep one for many questions. What it gives lasts as long as it
// does.
class Origins {
 public:
  // With `only_event`, it is quicker, and must be asked about no other event.
  explicit Origins(const FrameFile& file, std::optional<uint64_t> only_event = std::nullopt)
      : file_(file), reader_(file, only_event) {}

  const FrameFile& file() const { return file_; }
  const MemoryPlace& place_of(ObjectId resource);
  // The resources that share bytes with it, and itself.
  std::span<const ObjectId> group_of(ObjectId resource);
  const IndexedChanges& changes_of(ObjectId resource);

  // How many of those have happened by then.
  size_t changes_until(Moment moment, ObjectId resource);

  // They cover the range, in order. It counts as in MemoryPlace, from the resource's own start.
  std::vector<Origin> trace(Moment moment, ObjectId resource, uint64_t start, uint64_t count);

 private:
  struct Piece;
  struct Group {
    std::vector<ObjectId> resources;
    std::optional<IndexedChanges> changes;
  };

  Piece piece_at(Moment moment, ObjectId resource, uint64_t start, uint64_t count);
  std::vector<Origin> look_back(Piece whole);
  static void look_ahead(Piece whole, const Origin& lost, std::vector<Origin>& found);

  const FrameFile& file_;
  ChangeReader reader_;
  std::map<ObjectId, MemoryPlace> places_;
  std::map<ObjectId, std::shared_ptr<Group>> groups_;
};

}  // namespace fp
