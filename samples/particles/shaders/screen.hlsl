// Passes that cover a whole target: bloom and tone mapping.
// compile: vs vs_5_0
// compile: shrink_ps ps_5_0
// compile: grow_ps ps_5_0
// compile: tone_map_ps ps_5_0

#include "frame.hlsli"

Texture2D<float4> source : register(t0);
Texture2D<float4> bloom : register(t1);

// One triangle on the far plane.
ScreenPoint vs(uint vertex : SV_VertexID) {
  ScreenPoint result;
  result.uv = float2(vertex & 1, vertex >> 1) * 2;
  result.position = float4(result.uv * float2(2, -2) + float2(-1, 1), 1, 1);
  return result;
}

// The mean of four samples, each so many of the target's pixels away on a diagonal.
float4 blurred(float2 uv, float pixels) {
  float2 d = float2(ddx(uv.x), ddy(uv.y)) * pixels;
  return 0.25 * (source.SampleLevel(smooth, uv + d, 0) + source.SampleLevel(smooth, uv - d, 0) +
                 source.SampleLevel(smooth, uv + float2(d.x, -d.y), 0) +
                 source.SampleLevel(smooth, uv - float2(d.x, -d.y), 0));
}

float4 shrink_ps(ScreenPoint input) : SV_Target { return blurred(input.uv, 0.5); }

// Blended over the next larger level.
float4 grow_ps(ScreenPoint input) : SV_Target {
  return float4(blurred(input.uv, 1.5).rgb, 1) * 0.7;
}

float4 tone_map_ps(ScreenPoint input) : SV_Target {
  float3 light = lerp(source.Load(int3(input.position.xy, 0)).rgb, bloom.SampleLevel(smooth, input.uv, 0).rgb, 0.24);
  float2 from_centre = input.uv - 0.5;
  light *= 1 - 0.9 * dot(from_centre, from_centre);
  // Krzysztof Narkowicz's fit of the ACES curve.
  float3 mapped = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
  return float4(pow(saturate(mapped), 1 / 2.2), 1);
}
