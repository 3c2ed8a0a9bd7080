// A particle and its emitter. Keep them in step with world/effect.h and passes/particle_pools.h.

struct Particle {
  float3 position;  // From the emitter's origin.
  float life_left;  // Dead at 0 or below, so a zeroed pool is empty.
  float3 velocity;
  float lifetime;
};

cbuffer Emitter : register(b1) {
  float3 origin;
  float radius;
  float3 start_velocity;
  float scatter;
  float3 gravity;
  float drag;
  float longest_life;
  float turbulence;
  float swirl;
  uint strand;
  float4 colours[3];
  float first_size;
  float last_size;
  float stretch;
  float twinkle;

  float4 sprite_mask;
  uint seed;
  uint frame;
  float time_step;
  uint capacity;
  uint first_candidate;
  uint candidate_count;
};
