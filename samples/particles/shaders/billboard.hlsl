// Draws each live particle as a sprite that faces the camera.
// compile: vs vs_5_0 -Zi
// compile: ps ps_5_0 -Zi

#include "frame.hlsli"
#include "noise.hlsli"
#include "particle.hlsli"

Texture2D<float4> sprites : register(t0);
Texture2D<float> scene_depth : register(t1);
StructuredBuffer<Particle> pool : register(t2);

struct SpritePoint {
  float4 position : SV_Position;
  float4 colour : COLOR;
  float2 uv : TEXCOORD0;
  float2 distance_and_size : TEXCOORD1;
};

SpritePoint vs(uint vertex : SV_VertexID, uint index : SV_InstanceID) {
  Particle p = pool[index];
  float age = 1 - p.life_left / max(p.lifetime, 1e-6);
  float3 quirk = random3(seed + index);
  // A dead particle's sprite has no area.
  float alive = p.life_left > 0 ? 1 : 0;
  float size = lerp(first_size, last_size, age) * lerp(0.7, 1.3, quirk.x);

  float3 velocity = p.velocity + swirl * float3(p.position.z, 0, -p.position.x);
  float2 smear = stretch * float2(dot(velocity, camera_right), dot(velocity, camera_up));
  float spin = quirk.y * 6.2831853 + age * (quirk.z - 0.5) * 3;
  float2 spun = float2(cos(spin), sin(spin));
  float2 along = length(smear) > 1e-4 ? normalize(smear) : spun;
  float2 corner = float2(vertex & 1, vertex >> 1) * 2 - 1;
  float2 offset = along * corner.y * (size + length(smear)) + float2(along.y, -along.x) * corner.x * size;
  float3 place = origin + p.position + (camera_right * offset.x + camera_up * offset.y) * alive;

  float4 colour = lerp(lerp(colours[0], colours[1], saturate(age * 2)), colours[2], saturate(age * 2 - 1));
  colour *= saturate(age * 12) * saturate((1 - age) * 4);
  colour.rgb *= 1 + twinkle * sin(time * (5 + 14 * quirk.z) + quirk.y * 40);

  SpritePoint result;
  result.position = mul(view_projection, float4(place, 1));
  result.colour = colour;
  result.uv = corner * (quirk.yz > 0.5 ? 0.5 : -0.5) + 0.5;
  result.distance_and_size = float2(result.position.w, size);
  return result;
}

// The colour is premultiplied by alpha. A sprite fades where it nears the scenery behind it.
float4 ps(SpritePoint input) : SV_Target {
  float depth = scene_depth.Load(int3(input.position.xy, 0));
  float gap = depth_scale / (depth - depth_offset) - input.distance_and_size.x;
  float coverage = dot(sprites.SampleLevel(smooth, input.uv, 0), sprite_mask);
  return input.colour * coverage * saturate(gap / input.distance_and_size.y);
}
