#include "statistics.h"

#include <cstdio>
#include <nlohmann/json.hpp>

#include "gpu/readback.h"

namespace particles {
namespace {

Resource copy_of(const Device& device, const Resource& buffer, D3D12_RESOURCE_STATES state) {
  Resource copy =
      device.make_buffer("Statistics", description(buffer).Width, D3D12_HEAP_TYPE_READBACK);
  transition(device.list(), buffer, state, D3D12_RESOURCE_STATE_COPY_SOURCE);
  device.list().CopyResource(copy.Get(), buffer.Get());
  return copy;
}

}  // namespace

Statistics::Statistics(const Device& device, const Show& show, const ParticlePools& pools,
                       const DrawList& drawn)
    : frame_(show.frame()) {
  const Marker marker(device.list(), "Statistics");
  for (const Emitter& emitter : show.emitters()) {
    const Pool& pool = pools.of(emitter);
    const bool was_drawn = std::ranges::contains(drawn, &emitter);
    const auto pool_state = was_drawn ? D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE
                                      : D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
    rows_.push_back({&emitter, was_drawn, copy_of(device, pool.particles, pool_state),
                     copy_of(device, pool.counter, D3D12_RESOURCE_STATE_UNORDERED_ACCESS)});
  }
}

void Statistics::print() const {
  nlohmann::ordered_json line{{"frame", frame_}, {"emitters", nlohmann::ordered_json::array()}};
  for (const auto& [emitter, drawn, particles, counter] : rows_) {
    const auto alive = std::ranges::count_if(read_back<Particle>(particles),
                                             [](const Particle& p) { return p.life_left > 0; });
    line["emitters"].push_back({{"name", emitter->effect.name},
                                {"slot", emitter->slot},
                                {"rate", emitter->effect.rate},
                                {"capacity", emitter->capacity},
                                {"budget", emitter->budget.count},
                                {"counter", read_back<int32_t>(counter).front()},
                                {"alive", alive},
                                {"drawn", drawn}});
  }
  std::puts(line.dump().c_str());
  std::fflush(stdout);
}

}  // namespace particles
