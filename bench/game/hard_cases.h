// Work whose cost to a tool can grow faster than the work does. It follows the frame's last pass.
#pragma once

#include "game/assets.h"

namespace fp::bench {

// Again and again, the GPU writes an indirect command that names a vertex buffer, and then runs it.
class WrittenCommands {
 public:
  WrittenCommands(const Gpu& gpu, const Mesh& mesh, uint32_t count);

  // The list has all the state for a draw of the mesh.
  void record(ID3D12GraphicsCommandList* list) const;

 private:
  uint32_t count_;
  Com<ID3D12CommandSignature> signature_;
  Com<ID3D12Resource> source_, written_;
};

// Small targets in one heap, eight to a place. Each takes its memory and is cleared.
class SharedTargets {
 public:
  SharedTargets(const Gpu& gpu, uint32_t count);

  void record(ID3D12GraphicsCommandList* list) const;

 private:
  Com<ID3D12Heap> heap_;
  Descriptors views_;
  std::vector<Com<ID3D12Resource>> targets_;
};

}  // namespace fp::bench
