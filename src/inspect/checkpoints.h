// Lists a capture's checkpoints and contents, and reads their bytes.
#pragma once

#include <vector>

#include "format/ids.h"
#include "store/frame_file.h"

namespace fp {

// A row of `checkpoints`, with what it needs of its resource. A row of `contents` has the same
// shape. A typeless format is replaced by that of a view, if the capture has one.
struct CheckpointInfo {
  CheckpointId id = CheckpointId::None;
  EventId event = EventId::None;
  std::optional<uint64_t> pass;
  std::string kind;
  ObjectId resource = ObjectId::None;
  std::string resource_name;
  std::string resource_format;
  std::string format;  // Empty for a run of bytes: of a buffer, or a reserved texture's tile.
  uint64_t subresource = 0;
  uint64_t mip = 0;
  uint64_t slice = 0;
  uint64_t plane = 0;
  uint64_t start = 0;
  uint64_t width = 0;
  uint64_t height = 0;
  uint64_t depth = 0;
  uint64_t samples = 0;
  uint64_t size = 0;
  bool inferred = false;
  bool order_dependent = false;
  bool deferred = false;  // It was taken later than the call that wrote it.
  std::string blob;
  std::string call;                    // That of its event.
  bool is_contents = false;            // Then `id` is one of `contents`.
  std::vector<std::string> viewed_as;  // If it is stored typeless: the formats of its views.

  // Of an image that is in no table, since it was redone or put together from tiles. It has no id.
  std::shared_ptr<const Bytes> bytes;

  bool is_buffer() const { return format.empty(); }
  bool is_tile() const { return kind == "tile"; }
};

struct CheckpointQuery {
  std::optional<uint64_t> event;
  std::optional<uint64_t> pass;
  std::optional<std::string> kind;
  std::optional<std::string> resource;  // Part of its name, in any letter case.
};

std::vector<CheckpointInfo> list_checkpoints(const FrameFile& file,
                                             const CheckpointQuery& query = {});

// A wrong id throws an Error that gives the valid range.
CheckpointInfo find_checkpoint(const FrameFile& file, CheckpointId id);

CheckpointInfo find_contents(const FrameFile& file, uint64_t id);

// A resource's contents and checkpoints, in the order in which the GPU saw them.
std::vector<CheckpointInfo> copies_of_resource(const FrameFile& file, ObjectId resource);

// As "checkpoint 3" or "contents 7".
std::string copy_name(const CheckpointInfo& checkpoint);

// One sample's bytes, or those of all samples in turn.
Bytes checkpoint_bytes(const FrameFile& file, const CheckpointInfo& checkpoint,
                       std::optional<uint64_t> sample);

// Which part of its resource it is, as {"mip 2", "stencil"}. Empty for the first subresource.
std::vector<std::string> subresource_words(const CheckpointInfo& checkpoint);

}  // namespace fp
