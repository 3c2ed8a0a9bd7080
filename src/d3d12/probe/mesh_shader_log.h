// Makes a mesh shader write what it hands on into a buffer as well, since it has no stream output.
//
// The buffer starts with a count of the groups and the room for them. Each group takes a ticket
// from the count, and fills the slot of that number: a head, its vertices, and then its primitives.
#pragma once

#include "d3d12/shader/signature.h"
#include "model/probing.h"

namespace fp::probe {

struct MeshLogLayout {
  struct Head {
    uint32_t vertices = 0;
    uint32_t primitives = 0;
    std::array<uint32_t, 3> group{};
  };

  struct Primitive {
    std::array<uint32_t, 3> corners{};
    uint32_t culled = 0;
  };

  static constexpr uint32_t kFirstSlot = 2 * kWord;
  static constexpr uint32_t kRegisterBytes = 4 * kWord;

  uint32_t most_vertices = 0;
  uint32_t most_primitives = 0;
  uint32_t corners = 0;
  uint32_t stride = 0;

  uint32_t primitives_at() const { return sizeof(Head) + most_vertices * stride; }
  uint32_t slot_bytes() const { return primitives_at() + most_primitives * sizeof(Primitive); }
};

class MeshShaderLog {
 public:
  // The buffer is a root view of u0 there.
  static constexpr uint32_t kSpace = 17478;

  // Throws an Error for an unknown answer if the shader cannot be changed.
  explicit MeshShaderLog(ByteView shader);

  const Bytes& shader() const { return shader_; }
  static uint32_t offset_of(const SignatureElement& output);

  uint64_t groups_within(uint64_t bytes) const { return bytes / layout_.slot_bytes(); }
  // Its vertices are filled with `unwritten`.
  Bytes empty_log(uint32_t groups, uint32_t unwritten) const;
  // The groups go by their ids. Primitives that the shader culls are left out.
  void read(ByteView log, ShadedVertices& into) const;

 private:
  MeshLogLayout layout_;
  Bytes shader_;
};

}  // namespace fp::probe
