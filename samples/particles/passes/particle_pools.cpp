#include "passes/particle_pools.h"

#include <limits>
#include <utility>

#include "shaders/simulate.h"

namespace particles {
namespace {

// Keep it in step with shaders/particle.hlsli.
struct EmitterConstants {
  Behaviour behaviour;
  std::array<float, 4> sprite_mask{};
  uint32_t seed = 0, frame = 0;
  float time_step = 0;
  uint32_t capacity = 0, first_candidate = 0, candidate_count = 0;
};

EmitterConstants constants_of(const Emitter& emitter, const Show& show, Faults faults) {
  EmitterConstants constants{
      .behaviour = emitter.effect.behaviour,
      .seed = emitter.seed,
      .frame = static_cast<uint32_t>(show.frame()),
      .time_step = static_cast<float>(show.step()),
      .capacity = emitter.capacity,
      .first_candidate = emitter.budget.first,
      .candidate_count = faults.race ? emitter.capacity : emitter.budget.count};
  constants.sprite_mask[static_cast<size_t>(emitter.effect.sprite)] = 1;
  if (faults.infinite_colour && emitter.effect.name == "Torch 1")
    constants.behaviour.colours[1].xyz.x = std::numeric_limits<float>::infinity();
  if (faults.swapped_colour && emitter.effect.name == "Fountain") {
    Vec3& colour = constants.behaviour.colours[1].xyz;
    std::swap(colour.x, colour.z);
  }
  return constants;
}

Pool make_pool(const Device& device, const Emitter& emitter) {
  const auto buffer = [&](const char* role, uint64_t size) {
    return device.make_buffer(emitter.effect.name + role, size, D3D12_HEAP_TYPE_DEFAULT,
                              D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);
  };
  return {.owner = emitter.id,
          .particles = buffer(" pool", emitter.capacity * sizeof(Particle)),
          .counter = buffer(" spawn counter", sizeof(int32_t))};
}

// Direct3D promises that new buffers are zeroed, but Wine's runtime hands out used memory as it is.
void zero(Device& device, const std::vector<Resource>& buffers) {
  if (buffers.empty()) return;
  uint64_t largest = 0;
  for (const Resource& buffer : buffers) largest = std::max(largest, description(buffer).Width);
  const Upload zeros = device.upload(std::vector<std::byte>(largest), sizeof(int32_t));
  CommandList& list = device.list();
  const Marker marker(list, "Zero new pools");
  for (const Resource& buffer : buffers) {
    list.CopyBufferRegion(buffer.Get(), 0, zeros.buffer, zeros.offset, description(buffer).Width);
    transition(list, buffer, D3D12_RESOURCE_STATE_COPY_DEST, D3D12_RESOURCE_STATE_COMMON);
  }
}

}  // namespace

ParticlePools::ParticlePools(Device& device, Pipelines& pipelines, Faults faults)
    : device_(device),
      pipeline_(pipelines.add({.name = "Simulate", .cs = PARTICLES_SHADER(simulate, cs)})),
      faults_(faults) {}

// Gives new emitters a pool, and retires the pools of those that were removed.
void ParticlePools::follow(const Show& show) {
  std::array<Pool, kMaxEmitters> old = std::exchange(pools_, {});
  std::vector<Resource> added;
  for (const Emitter& emitter : show.emitters()) {
    const auto slot = static_cast<size_t>(emitter.slot);
    if (old[slot].owner == emitter.id) {
      pools_[slot] = std::exchange(old[slot], {});
    } else {
      pools_[slot] = make_pool(device_, emitter);
      added.push_back(pools_[slot].particles);
    }
  }
  zero(device_, added);
  for (const Pool& removed : old) {
    if (!removed.particles) continue;
    device_.retire(removed.particles);
    device_.retire(removed.counter);
  }
}

// Buffers start each frame in the COMMON state, from which the copy promotes the counter.
void ParticlePools::upload_frame_inputs(const Show& show) {
  CommandList& list = device_.list();
  const Marker marker(list, "Spawn budgets");
  std::vector<D3D12_RESOURCE_BARRIER> barriers;
  for (const Emitter& emitter : show.emitters()) {
    Pool& pool = pools_[static_cast<size_t>(emitter.slot)];
    pool.constants = device_.upload_constants(constants_of(emitter, show, faults_));
    const Upload budget =
        device_.upload(std::as_bytes(std::span(&emitter.budget.count, 1)), sizeof(int32_t));
    list.CopyBufferRegion(pool.counter.Get(), 0, budget.buffer, budget.offset, sizeof(int32_t));
    barriers.push_back(CD3DX12_RESOURCE_BARRIER::Transition(
        pool.counter.Get(), D3D12_RESOURCE_STATE_COPY_DEST, D3D12_RESOURCE_STATE_UNORDERED_ACCESS));
    barriers.push_back(CD3DX12_RESOURCE_BARRIER::Transition(
        pool.particles.Get(), D3D12_RESOURCE_STATE_COMMON, D3D12_RESOURCE_STATE_UNORDERED_ACCESS));
  }
  if (!barriers.empty()) list.ResourceBarrier(static_cast<UINT>(barriers.size()), barriers.data());
}

void ParticlePools::simulate(const Show& show) {
  CommandList& list = device_.list();
  const Marker marker(list, "Simulate");
  follow(show);
  upload_frame_inputs(show);
  list.SetPipelineState(pipeline_.state.Get());
  for (const Emitter& emitter : show.emitters()) {
    const Marker part(list, emitter.effect.name);
    const Pool& pool = of(emitter);
    list.SetComputeRootConstantBufferView(ComputeRoot::kEmitterB1, pool.constants);
    list.SetComputeRootUnorderedAccessView(ComputeRoot::kPoolU0,
                                           pool.particles->GetGPUVirtualAddress());
    list.SetComputeRootUnorderedAccessView(ComputeRoot::kCounterU1,
                                           pool.counter->GetGPUVirtualAddress());
    list.Dispatch(emitter.capacity / kThreadsPerGroup, 1, 1);
  }
}

}  // namespace particles
