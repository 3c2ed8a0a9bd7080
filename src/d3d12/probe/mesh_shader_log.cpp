#include "d3d12/probe/mesh_shader_log.h"

#include "base/error.h"
#include "d3d12/interpret/command_signature.h"
#include "d3d12/probe/mesh_shader_patch.h"

namespace fp::probe {

MeshShaderLog::MeshShaderLog(ByteView shader) try {
  const Container parts(shader);
  for (const SignatureElement& each : outputs_of(parts))
    layout_.stride = std::max(
        layout_.stride, (each.register_number.value_or(0) + 1) * MeshLogLayout::kRegisterBytes);
  shader_ = logging_mesh_shader(parts, layout_);
} catch (const Error& error) {
  unknowable("its mesh shader cannot be made to keep its vertices: {}", error.what());
}

uint32_t MeshShaderLog::offset_of(const SignatureElement& output) {
  return output.register_number.value_or(0) * MeshLogLayout::kRegisterBytes +
         std::countr_zero(output.mask) % 8 * kWord;
}

// One more slot takes the groups for which there is no room.
Bytes MeshShaderLog::empty_log(uint32_t groups, uint32_t unwritten) const {
  std::vector<uint32_t> slot(layout_.slot_bytes() / kWord);
  std::fill_n(&slot[sizeof(MeshLogLayout::Head) / kWord],
              layout_.most_vertices * layout_.stride / kWord, unwritten);
  ByteWriter out;
  out.put<uint32_t>(0);
  out.put(groups);
  for (uint32_t i = 0; i <= groups; ++i)
    out.put_bytes(view_bytes(slot.data(), layout_.slot_bytes()));
  return out.copy();
}

void MeshShaderLog::read(ByteView log, ShadedVertices& into) const {
  ByteReader in(log);
  const auto groups = in.get<uint32_t>();
  const auto room = in.get<uint32_t>();
  std::vector<ByteView> slots;
  while (slots.size() < std::min(groups, room)) slots.push_back(in.take(layout_.slot_bytes()));
  std::ranges::stable_sort(slots, {}, [](ByteView slot) {
    const auto [x, y, z] = value_in<MeshLogLayout::Head>(slot).group;
    return std::tuple(z, y, x);
  });

  into.stride = layout_.stride;
  into.corners = layout_.corners;
  into.truncated = groups > room;
  into.has_indices = true;
  for (const ByteView slot : slots) {
    const auto head = value_in<MeshLogLayout::Head>(slot);
    const uint32_t vertices = std::min(head.vertices, layout_.most_vertices);
    const uint32_t first = into.rows.size() / layout_.stride;
    const ByteView rows = slot.subspan(sizeof head, size_t{vertices} * layout_.stride);
    into.rows.insert(into.rows.end(), rows.begin(), rows.end());
    for (uint32_t i = 0; i < std::min(head.primitives, layout_.most_primitives); ++i) {
      using Primitive = MeshLogLayout::Primitive;
      const auto primitive =
          value_in<Primitive>(slot.subspan(layout_.primitives_at() + i * sizeof(Primitive)));
      const auto corners = std::span(primitive.corners).first(layout_.corners);
      if (primitive.culled != 0 || std::ranges::max(corners) >= vertices) continue;
      for (const uint32_t corner : corners) into.indices.push_back(first + corner);
    }
  }
}

}  // namespace fp::probe
