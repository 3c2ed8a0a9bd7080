// The stones, the ground and the sky, lit by the moon and the emitters.
// compile: shadow_vs vs_5_0
// compile: vs vs_5_0
// compile: stone_ps ps_5_0
// compile: ground_ps ps_5_0
// compile: sky_ps ps_5_0

#include "frame.hlsli"
#include "noise.hlsli"

Texture2D<float> shadow_map : register(t0);

static const float3 moonlight = float3(0.42, 0.6, 1.0);
static const float3 haze = float3(0.016, 0.026, 0.055);

struct SurfacePoint {
  float4 position : SV_Position;
  float3 place : PLACE;
  float3 normal : NORMAL;
};

float4 shadow_vs(float3 place : POSITION) : SV_Position {
  return mul(moon_view_projection, float4(place, 1));
}

SurfacePoint vs(float3 place : POSITION, float3 normal : NORMAL) {
  SurfacePoint result;
  result.position = mul(view_projection, float4(place, 1));
  result.place = place;
  result.normal = normal;
  return result;
}

float moon_visibility(float3 place) {
  float3 p = mul(moon_view_projection, float4(place, 1)).xyz;
  float2 uv = p.xy * float2(0.5, -0.5) + 0.5;
  float lit = 0.5 * (shadow_map.SampleCmpLevelZero(shadow_test, uv + 0.0005, p.z) +
                     shadow_map.SampleCmpLevelZero(shadow_test, uv - 0.0005, p.z));
  return max(abs(p.x), abs(p.y)) < 1 ? lit : 1;
}

float3 reflected(float3 to_light, float3 to_eye, float3 normal, float3 albedo, float gloss) {
  float highlight = pow(saturate(dot(normal, normalize(to_light + to_eye))), 70);
  return (albedo + gloss * highlight) * saturate(dot(normal, to_light));
}

float4 shade(float3 place, float3 normal, float3 albedo, float gloss) {
  float3 to_eye = normalize(eye - place);
  float3 colour = albedo * float3(0.035, 0.055, 0.11) * (0.75 + 0.25 * normal.y);
  colour += 1.7 * moonlight * moon_visibility(place + normal * 0.06) * reflected(to_moon, to_eye, normal, albedo, gloss * 0.12);
  [loop] for (uint i = 0; i < light_count; ++i) {
    float3 to_light = light_places[i].xyz - place;
    float squared = dot(to_light, to_light);
    colour += light_colours[i].rgb / (squared + 1) * reflected(to_light * rsqrt(squared), to_eye, normal, albedo, gloss);
  }
  float range = length(eye - place) / 42;
  return float4(lerp(haze, colour, exp(-range * range)), 1);
}

float4 stone_ps(SurfacePoint input) : SV_Target {
  float3 p = input.place;
  float3 facing = abs(input.normal);
  float2 uv = facing.y > 0.7 ? p.xz : facing.x > facing.z ? p.zy : p.xy;
  float stains = clouds(uv * 1.9), grain = value_noise(uv * 16);
  float3 albedo = lerp(float3(0.1, 0.115, 0.09), float3(0.42, 0.38, 0.34), stains) * (0.8 + 0.4 * grain);
  float3 normal = normalize(input.normal + 0.35 * float3(stains - 0.5, grain - 0.5, 0.5 - stains));
  return shade(p, normal, albedo, 0.08);
}

// Rings of wet flagstones, in grass.
float4 ground_ps(SurfacePoint input) : SV_Target {
  float2 p = input.place.xz;
  float patches = clouds(p * 0.9), grain = value_noise(p * 13);
  float rings = length(p) / 0.8 + 0.08 * patches;
  float ring = floor(rings);
  float around = (atan2(p.x, p.y) / 6.2831853 + 0.5) * (ring * 5 + 3);
  float3 slab = cell_random(float2(ring, floor(around)));
  float2 inside = 0.5 - abs(frac(float2(rings, around)) - 0.5);
  float face = smoothstep(0.01, 0.07, min(inside.x, inside.y * 1.3) - 0.025 * grain);
  float paved = ring + 2.5 * slab.z < 11 ? face : 0;

  float3 stone = float3(0.2, 0.19, 0.18) * (0.55 + 0.6 * slab.x) * (0.5 + patches) * (0.85 + 0.3 * grain);
  float3 grass = float3(0.035, 0.07, 0.03) * (0.2 + patches + 0.6 * grain);
  float2 tilt = (slab.xy - 0.5) * 0.09 + (float2(grain, patches) - 0.5) * 0.1;
  return shade(input.place, normalize(float3(tilt.x, 1, tilt.y)), lerp(grass, stone, paved),
               paved * (0.25 + 1.2 * smoothstep(0.55, 0.3, patches)));
}

float4 sky_ps(ScreenPoint input) : SV_Target {
  float2 screen = (input.uv * 2 - 1) * float2(half_width, -half_height);
  float3 ray = normalize(camera_forward + camera_right * screen.x + camera_up * screen.y);
  float bearing = atan2(ray.x, ray.z), height = max(ray.y, 0);
  float3 colour = float3(0.003, 0.005, 0.017) + float3(0.03, 0.04, 0.085) * exp(-height * 6) +
                  float3(0.09, 0.03, 0.035) * exp(-height * 13);

  float2 grid = float2(bearing, ray.y) * 70;
  float3 star = cell_random(floor(grid));
  float spark = saturate(1 - 6 * length(frac(grid) - 0.2 - 0.6 * star.xy));
  colour += spark * pow(star.z, 24) * height * float3(1.8, 2, 2.6);

  // Measured on the screen, where perspective would otherwise stretch the disc.
  float3 moon = to_moon / max(dot(to_moon, camera_forward), 0.01);
  float from_moon = 0.8 * length(screen - float2(dot(moon, camera_right), dot(moon, camera_up)));
  float3 halo = moonlight * (0.1 * exp(-from_moon * 7) + 0.25 * exp(-from_moon * 28));
  float cloud = smoothstep(0.48, 0.85, clouds(ray.xz / (height + 0.18) * float2(1.1, 2.2) + time * 0.02));
  colour = lerp(colour + halo, float3(0.02, 0.024, 0.045) + halo * 2.2, cloud * 0.85);
  float3 moon_face = float3(1.7, 1.85, 2.1) * (0.25 + value_noise(grid * 0.9));
  colour = lerp(colour, moon_face, smoothstep(0.03, 0.028, from_moon));

  float far_ridge = 0.16 * clouds(float2(bearing * 4.5, 3));
  float near_ridge = 0.075 * clouds(float2(bearing * 7, 11));
  colour = lerp(colour, lerp(haze * 1.5, haze * 0.8, height * 9), smoothstep(0.002, 0, ray.y - far_ridge));
  colour = lerp(colour, lerp(haze, haze * 0.4, height * 20), smoothstep(0.002, 0, ray.y - near_ridge));
  return float4(colour, 1);
}
