// Which root arguments and table slots a pipeline's shaders can reach.
#pragma once

#include "d3d12/interpret/objects.h"
#include "model/action.h"

namespace fp {

// A word of root constants plus a number, or that number alone.
struct RootIndex {
  std::optional<uint32_t> parameter;
  uint32_t word = 0;
  uint32_t addend = 0;
};

// Registers of one shader that one root parameter feeds.
struct Reach {
  enum class Source : uint8_t { Table, RootView, Constants, WholeHeap };

  uint32_t parameter = 0;
  Source source{};
  D3D12_DESCRIPTOR_RANGE_TYPE type{};
  uint32_t offset = 0;  // From the table's start.
  uint32_t count = 1;   // Of slots, or kUnbounded; or of root constants.
  bool written = false;
  bool counted = false;
  Certainty certainty{};
  const PipelineShader* shader = nullptr;
  uint32_t space = 0;
  uint32_t first_register = 0;
  bool atomic = false;
  std::vector<RootIndex> changed_at;  // Of several slots, the only ones that it changes; or empty.
  std::vector<RootIndex> used_at;     // Of a root view, the only elements that it uses; or empty.
  uint32_t stride = 0;

  Reach only_read() const;
  // It changes nothing there, and reads no acceleration structure.
  bool is_plain_read() const {
    return !written && !counted && shader->readable && !shader->info.traces_rays;
  }

  bool in_heap() const { return source == Source::Table || source == Source::WholeHeap; }
};

bool is_visible(D3D12_SHADER_VISIBILITY visibility, Stage stage);

// Shader by shader.
std::vector<Reach> reach_of(const PipelineInfo& pipeline, const RootSignature& signature);

}  // namespace fp
