// Lists, in order, all that set or showed the bytes of a resource: its copies, and the writes.
#pragma once

#include <span>
#include <vector>

#include "format/ids.h"
#include "model/region.h"
#include "store/frame_file.h"

namespace fp {

// Where a resource lies in a memory. Buffers that are placed in one heap share its memory, which
// counts in bytes. A texture has its own, which counts in slices, mip by mip and plane by plane.
struct MemoryPlace {
  int64_t memory = 0;
  bool is_buffer = false;
  uint64_t start = 0;
  uint64_t size = 0;
  uint64_t mips = 1;
  uint64_t planes = 1;
  uint64_t slices = 1;  // Of an array, or of a volume's first mip.
  bool is_volume = false;

  uint64_t slices_at(uint64_t mip) const;
  uint64_t first_of(uint64_t mip, uint64_t plane) const { return (plane * mips + mip) * slices; }
  uint64_t layers() const { return is_volume ? 1 : std::max<uint64_t>(slices, 1); }
  // Where the region starts, from the resource's own start.
  uint64_t first_of(const Region& region) const;
  Region slice_at(ObjectId texture, uint64_t mip, uint64_t slice, uint64_t plane) const;
};

// A wrong id throws an Error that gives the valid range.
MemoryPlace memory_place(const FrameFile& file, ObjectId resource);

struct ResourceChange {
  enum class Type : uint8_t { Contents, Checkpoint, Write, PossibleWrite };
  enum class Phase : uint8_t { Before, During, After };

  Type type = Type::Write;
  uint64_t event = 0;
  Phase phase = Phase::During;
  std::string kind;  // As in its table, or "aliasing", "overlap", "mapping" or "gap".
  std::optional<uint64_t> pass;
  uint64_t start = 0;
  uint64_t end = 0;
  // Of a copy.
  uint64_t id = 0;
  std::string blob;
  bool deferred = false;
  // Of a write that copies a buffer.
  ObjectId source = ObjectId::None;
  uint64_t source_start = 0;

  bool is_copy() const { return type == Type::Contents || type == Type::Checkpoint; }
  // The other writes leave bytes that no call decides.
  bool can_be_redone() const;
};

// The buffers that are placed in a heap, in groups that share no byte with each other.
std::vector<std::vector<ObjectId>> overlapping_groups(const FrameFile& file, int64_t heap);

// What becomes of a shader's write that the GPU showed to have left the bytes as they were.
enum class IdleWrites : uint8_t { LeftOut, Kept };

class ChangeReader {
 public:
  // With `only_event`, it may leave out the writes that checkpoints hide from that event.
  ChangeReader(const FrameFile& file, std::optional<uint64_t> only_event,
               IdleWrites unchanged = IdleWrites::LeftOut)
      : file_(file), only_event_(only_event), unchanged_(unchanged) {}

  std::vector<ResourceChange> changes_of(std::span<const ObjectId> group);

 private:
  const FrameFile& file_;
  std::optional<uint64_t> only_event_;
  IdleWrites unchanged_;
  std::optional<Statement> row_;
};

}  // namespace fp
