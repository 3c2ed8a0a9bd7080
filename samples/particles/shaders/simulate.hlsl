// Ages, moves and respawns one emitter's particles.
// compile: cs cs_5_0

#include "noise.hlsli"
#include "particle.hlsli"

RWStructuredBuffer<Particle> pool : register(u0);
RWStructuredBuffer<int> spawn_counter : register(u1);

static const float turn = 6.2831853;

float3 swirled(float3 v, float angle) {
  float s = sin(angle), c = cos(angle);
  return float3(v.x * c + v.z * s, v.y, v.z * c - v.x * s);
}

// Drag is integrated exactly, so that the emitter's bounds hold for any time step.
Particle moved(Particle p, float seconds) {
  float3 phase = p.position.yzx * 2.1 + p.position.zxy * 1.3 + frame * time_step * 1.7;
  float3 terminal = (gravity + turbulence * sin(phase + p.lifetime * 3)) / drag;
  float kept = exp(-drag * seconds);
  float3 excess = p.velocity - terminal;
  p.position = swirled(p.position + terminal * seconds + excess * (1 - kept) / drag, swirl * seconds);
  p.velocity = swirled(terminal + excess * kept, swirl * seconds);
  p.life_left = max(p.life_left - seconds, 0);
  return p;
}

Particle spawned(uint index) {
  uint key = hash(seed + frame) + index * 2;
  float3 place = random3(key), motion = random3(key + 1);
  float speed = sqrt(motion.z);
  if (strand > 1) {
    motion = random3(seed + index / strand);
    speed = (0.85 + 0.15 * motion.z) * (1 - 0.5 * (index % strand) / strand);
  }
  float height = motion.y * 2 - 1;
  float3 direction = swirled(float3(0, height, sqrt(saturate(1 - height * height))), motion.x * turn);

  Particle p;
  p.position = swirled(float3(0, 0, radius * sqrt(place.y)), place.x * turn);
  p.velocity = start_velocity + direction * scatter * speed;
  p.lifetime = longest_life * lerp(0.6, 1, place.z);
  p.life_left = p.lifetime;
  // Births are spread over the step, or each frame's would fly as one sheet.
  float head_start = strand > 1 ? 0.5 : random3(~key).x;
  return moved(p, min(time_step, p.lifetime) * head_start);
}

[numthreads(64, 1, 1)]
void cs(uint3 thread : SV_DispatchThreadID) {
  uint index = thread.x;
  Particle p = pool[index];
  if (p.life_left > 0) p = moved(p, time_step);

  // While there are no more candidates than the counter holds, the order of threads decides nothing.
  bool is_candidate = (index + capacity - first_candidate) % capacity < candidate_count;
  if (p.life_left <= 0 && is_candidate) {
    int left;
    InterlockedAdd(spawn_counter[0], -1, left);
    if (left > 0) p = spawned(index);
  }
  pool[index] = p;
}
