// What one call does. Everything that must know, reads it here.
#pragma once

#include "vulkan/interpret/list_state.h"

namespace fp::vk {

// Of either kind, or of an event. With no resource it is about all memory.
struct Barrier {
  Access what;
  VkImageLayout old_layout{};
  VkImageLayout new_layout{};
  VkPipelineStageFlags2 stages_before = 0, stages_after = 0;
  VkAccessFlags2 access_before = 0, access_after = 0;
  uint32_t family_before = VK_QUEUE_FAMILY_IGNORED, family_after = VK_QUEUE_FAMILY_IGNORED;

  bool changes_layout() const { return old_layout != new_layout; }
  bool discards() const { return changes_layout() && old_layout == VK_IMAGE_LAYOUT_UNDEFINED; }
  bool changes_family() const { return family_before != family_after; }
};

// The records of an indirect call.
struct Indirect {
  enum class Form : uint8_t { Draw, IndexedDraw, Groups, ByteCount };

  Form form{};
  Access records;  // As many as there can be.
  uint32_t most = 1;
  uint32_t stride = 0;
  Access count;
  uint32_t first_byte = 0;  // Of a count of bytes: those before it are no vertices.
};

struct Queries {
  Object* pool = nullptr;
  uint32_t first = 0;
  uint32_t count = 0;
  bool resets = false;
  bool is_timestamp = false;
  VkQueryResultFlags flags = 0;  // With `stride`, of a copy of their results.
  uint64_t stride = 0;
};

struct Action {
  explicit Action(ListState& of_list) : state(of_list) {}

  bool runs_shaders() const { return kind == ActionKind::Draw || kind == ActionKind::Dispatch; }
  const BindPoint& bind_point() const {
    return kind == ActionKind::Dispatch ? state.compute : state.graphics;
  }
  // Null if none is bound.
  const Pipeline* pipeline() const {
    return bind_point().pipeline ? &bind_point().pipeline->facts<Pipeline>() : nullptr;
  }
  // Null outside one. The call that ends one is still in it.
  const RenderPass* pass() const { return state.scope.pass ? &*state.scope.pass : nullptr; }

  uint32_t number = 0;
  api::Call call;
  ActionKind kind{};
  ListState& state;  // As the call leaves it.

  std::vector<Access> named;  // What its arguments name. Bindings are apart.
  std::vector<VkRect2D> written_rects;
  // A render pass object has some too: at its beginning to GENERAL, for what it takes as undefined.
  std::vector<Barrier> barriers;
  std::string_view marker;
  bool starts_list = false;  // Or a secondary one.
  bool is_setting = false;   // It sets state that no row of a draw shows.
  bool ends_pass = false;    // For good: it is not suspended.
  bool uses_event = false;
  bool waits_for_host = false;

  bool indexed = false;
  bool has_vertices = false;  // It is no draw of meshes.
  DrawCounts counts;
  std::array<uint32_t, 3> first_group{};
  std::vector<DrawCounts> commands;  // Of a call that holds several draws.
  std::optional<Indirect> indirect;
  Queries queries;
};

// The commands of an indirect call, from the bytes of its `records` and its `count`.
std::vector<DrawCounts> indirect_commands(const Action& action, ByteView records, ByteView count);

}  // namespace fp::vk
