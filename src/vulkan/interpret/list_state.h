// What the calls so far have set on a command buffer.
#pragma once

#include "vulkan/interpret/pipeline.h"
#include "vulkan/interpret/render_pass.h"

namespace fp::vk {

constexpr size_t kMostSets = 32;
constexpr size_t kMostVertexBuffers = 64;
constexpr size_t kMostPushBytes = 4096;

struct BoundSet {
  Object* set = nullptr;  // Null if its descriptors were pushed.
  const Object* layout = nullptr;
  std::span<const uint32_t> dynamic_offsets;
  SetContents pushed;
  std::vector<uint32_t> by;  // The calls that gave it.
};

// What draws and dispatches each have of their own.
struct BindPoint {
  const Object* pipeline = nullptr;
  uint32_t pipeline_by = kNoCall;
  std::vector<BoundSet> sets;
};

struct BufferSlot {
  Object* buffer = nullptr;
  uint64_t offset = 0;
  uint64_t size = VK_WHOLE_SIZE;
  uint32_t stride = 0;  // Or the bytes of an index.
  uint32_t by = kNoCall;

  Access access(Role role) const { return buffer_access(buffer, offset, size, role); }
};

struct PushedWord {
  uint32_t value = 0;
  uint32_t by = kNoCall;  // None if it was never set.
};

struct ListState {
  // Null with no graphics pipeline.
  const Pipeline* draw_pipeline() const {
    return graphics.pipeline ? &graphics.pipeline->facts<Pipeline>() : nullptr;
  }
  // These two need one.
  const VertexInput& vertex_input() const;
  DrawState draw_state() const;
  uint32_t stride_of(const VertexBinding& binding) const;

  BindPoint graphics, compute;
  // Each stage has its own, which calls may set apart.
  std::array<std::vector<PushedWord>, std::to_underlying(Stage::Library)> pushed;
  std::vector<BufferSlot> vertices, streams;
  BufferSlot indices;
  DrawState called;
  std::array<api::Call, kCallIds> settings;  // The latest of each vkCmdSet.

  // A secondary command buffer goes on within these.
  struct Scope {
    std::optional<RenderPass> pass;  // It stays while that is suspended.
    bool is_suspended = false;
    bool streams = false;
    BufferSlot predicate;
    bool inverts_predicate = false;
    uint32_t open_queries = 0;
    uint32_t depth = 0;  // Of command buffers.
  } scope;
};

}  // namespace fp::vk
