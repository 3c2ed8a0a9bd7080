#include "d3d12/interpret/reach.h"

#include <algorithm>

#include "d3d12/shader/library.h"

namespace fp {
namespace {

uint64_t end_of(uint32_t first, uint32_t count) {
  return count == kUnbounded ? UINT64_MAX : uint64_t{first} + count;
}

// The slots of `range` that feed `binding`.
std::optional<Reach> overlap(const RootRange& range, const ShaderBinding& binding) {
  if (range.type != binding.type || range.space != binding.space) return std::nullopt;
  const uint32_t first = std::max(range.first, binding.first);
  const uint64_t end =
      std::min(end_of(range.first, range.count), end_of(binding.first, binding.count));
  if (first >= end) return std::nullopt;
  const bool uav = range.type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV;
  return Reach{.type = range.type,
               .offset = range.offset + (first - range.first),
               .count = static_cast<uint32_t>(std::min<uint64_t>(end - first, kUnbounded)),
               .written = uav && binding.written,
               .counted = uav && binding.counted,
               .certainty = binding.count == kUnbounded ? Certainty::Inferred
                            : binding.count == 1        ? Certainty::Declared
                                                        : Certainty::Indexed,
               .space = range.space,
               .first_register = first};
}

// Empty if any of them comes from memory.
std::vector<RootIndex> in_root(const UniformIndices& indices, const RootSignature& signature,
                               Stage stage) {
  std::vector<RootIndex> all;
  for (const auto& [word, addend] : indices) {
    RootIndex& index = all.emplace_back(RootIndex{.addend = addend});
    if (!word) continue;
    const auto holder = std::ranges::find_if(signature.parameters, [&](const RootParameter& each) {
      return word->index < each.constant_count && is_visible(each.visibility, stage) &&
             each.ranges.at(0).space == word->space && each.ranges.at(0).first == word->buffer;
    });
    if (holder == signature.parameters.end()) return {};
    index.parameter = holder - signature.parameters.begin();
    index.word = word->index;
  }
  return all;
}

void add_parameter(uint32_t index, const RootSignature& signature, const PipelineShader& shader,
                   std::vector<Reach>& all) {
  const RootParameter& parameter = signature.parameters[index];
  if (shader.readable && !is_visible(parameter.visibility, shader.info.stage)) return;
  for (const RootRange& range : parameter.ranges) {
    const std::vector<ShaderBinding> anything{{range.type, range.space, 0, kUnbounded}};
    for (const ShaderBinding& binding : shader.readable ? shader.info.bindings : anything) {
      std::optional<Reach> reach = overlap(range, binding);
      if (!reach) continue;
      reach->parameter = index;
      reach->shader = &shader;
      reach->atomic = binding.atomic;
      reach->changed_at = in_root(binding.changed_at, signature, shader.info.stage);
      if (parameter.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS) {
        reach->source = Reach::Source::Constants;
        reach->count = std::min<uint32_t>(parameter.constant_count, D3D12_MAX_ROOT_COST);
      } else if (parameter.type != D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE) {
        reach->source = Reach::Source::RootView;
        reach->used_at = in_root(binding.used_at.indices, signature, shader.info.stage);
        reach->stride = binding.used_at.stride;
      }
      // A library lists the bindings of all its shaders, and few of them may run.
      if (shader.info.stage == Stage::Library)
        reach->certainty = std::max(reach->certainty, Certainty::Indexed);
      all.push_back(*reach);
    }
  }
}

void add_heaps(const PipelineShader& shader, const RootSignature& signature,
               std::vector<Reach>& all) {
  for (const auto type : {D3D12_DESCRIPTOR_RANGE_TYPE_SRV, D3D12_DESCRIPTOR_RANGE_TYPE_UAV,
                          D3D12_DESCRIPTOR_RANGE_TYPE_CBV, D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER}) {
    const bool writes = type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV && shader.info.writes_heap;
    all.push_back({.source = Reach::Source::WholeHeap,
                   .type = type,
                   .count = kUnbounded,
                   .written = writes,
                   .counted = writes,
                   .certainty = Certainty::Inferred,
                   .shader = &shader});
    if (writes)
      all.back().changed_at = in_root(shader.info.heap_changed_at, signature, shader.info.stage);
  }
}

}  // namespace

Reach Reach::only_read() const {
  Reach read = *this;
  read.written = read.counted = false;
  return read;
}

bool is_visible(D3D12_SHADER_VISIBILITY visibility, Stage stage) {
  if (stage == Stage::Compute || stage == Stage::Library) return true;
  switch (visibility) {
    case D3D12_SHADER_VISIBILITY_VERTEX: return stage == Stage::Vertex;
    case D3D12_SHADER_VISIBILITY_HULL: return stage == Stage::Hull;
    case D3D12_SHADER_VISIBILITY_DOMAIN: return stage == Stage::Domain;
    case D3D12_SHADER_VISIBILITY_GEOMETRY: return stage == Stage::Geometry;
    case D3D12_SHADER_VISIBILITY_PIXEL: return stage == Stage::Pixel;
    case D3D12_SHADER_VISIBILITY_AMPLIFICATION: return stage == Stage::Amplification;
    case D3D12_SHADER_VISIBILITY_MESH: return stage == Stage::Mesh;
    default: return true;
  }
}

std::vector<Reach> reach_of(const PipelineInfo& pipeline, const RootSignature& signature) {
  // A local signature may have more parameters than a list can bind.
  const bool local = signature.flags & D3D12_ROOT_SIGNATURE_FLAG_LOCAL_ROOT_SIGNATURE;
  const size_t parameters =
      std::min<size_t>(signature.parameters.size(), local ? SIZE_MAX : D3D12_MAX_ROOT_COST);
  std::vector<Reach> all;
  for (const auto& shader : pipeline.shaders) {
    for (uint32_t index = 0; index < parameters; ++index)
      add_parameter(index, signature, *shader, all);
    if (shader->info.indexes_heaps && !local) add_heaps(*shader, signature, all);
  }
  return all;
}

}  // namespace fp
