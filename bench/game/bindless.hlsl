// The game's other way to shade: its textures come from one unbounded table, and its lights from a
// dispatch before each pass. The vertex shader is that of game.hlsl.
// compile: ps ps_5_1
// compile: lights cs_5_1

#define ROOT                                                                                  \
  "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), RootConstants(b0, num32BitConstants = 4), " \
  "CBV(b1), DescriptorTable(SRV(t0, space = 1, numDescriptors = unbounded, "                  \
  "flags = DESCRIPTORS_VOLATILE), visibility = SHADER_VISIBILITY_PIXEL), "                    \
  "DescriptorTable(SRV(t8), visibility = SHADER_VISIBILITY_PIXEL), "                          \
  "RootConstants(b2, num32BitConstants = 1), SRV(t9), UAV(u0), "                              \
  "StaticSampler(s0, filter = FILTER_MIN_MAG_LINEAR_MIP_POINT)"

cbuffer Instance : register(b0) { float4 tint; };
cbuffer Material : register(b2) { uint first_layer; };

Texture2D layers[] : register(t0, space1);
Texture2D earlier : register(t8);
StructuredBuffer<float4> lit : register(t9);
RWStructuredBuffer<float4> new_lights : register(u0);
SamplerState smooth : register(s0);

[RootSignature(ROOT)]
float4 ps(float4 position : SV_Position, float2 uv : TEXCOORD0, float shade : TEXCOORD1) : SV_Target {
  float4 sum = 0;
  [unroll] for (uint layer = 0; layer < 8; ++layer) sum += layers[first_layer + layer].Sample(smooth, uv);
  float3 light = lit[uint(position.x) % 64].rgb * shade;
  return float4(sum.rgb * 0.2 * tint.rgb * light + earlier.Sample(smooth, uv).rgb * 0.1, tint.a);
}

[numthreads(64, 1, 1)]
void lights(uint index : SV_DispatchThreadID) { new_lights[index] = 0.5 + tint * index / 128; }
