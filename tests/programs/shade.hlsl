// The pixel shader of the scene chain_of_causes.
// compile: ps ps_5_1 -Zi

cbuffer Arguments : register(b0) { float blue; };

StructuredBuffer<uint> source : register(t0);

float4 ps(float4 position : SV_Position) : SV_Target {
  float level = source[(uint)position.x] * 0.125;
  float slope = ddx(level);
  if (position.y > 3) discard;
  return float4(level, slope, blue, 0.5);
}
