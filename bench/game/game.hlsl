// A small textured mesh, which also reads what the pass before it drew.
// compile: vs vs_5_0
// compile: ps ps_5_0

#define ROOT                                                                                  \
  "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), RootConstants(b0, num32BitConstants = 4), " \
  "CBV(b1), DescriptorTable(SRV(t0, numDescriptors = 8), visibility = SHADER_VISIBILITY_PIXEL), " \
  "DescriptorTable(SRV(t8), visibility = SHADER_VISIBILITY_PIXEL), "                          \
  "StaticSampler(s0, filter = FILTER_MIN_MAG_LINEAR_MIP_POINT)"

cbuffer Instance : register(b0) { float4 tint; };
cbuffer Object : register(b1) {
  float4 place;  // xy: centre, z: depth, w: size
  float4 turn;   // A 2x2 matrix.
  float4 light;
  float4 window;  // Scale and offset of the texture coordinates.
};

Texture2D layer0 : register(t0);
Texture2D layer1 : register(t1);
Texture2D layer2 : register(t2);
Texture2D layer3 : register(t3);
Texture2D layer4 : register(t4);
Texture2D layer5 : register(t5);
Texture2D layer6 : register(t6);
Texture2D layer7 : register(t7);
Texture2D earlier : register(t8);
SamplerState smooth : register(s0);

struct Point {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
  float shade : TEXCOORD1;
};

Point vs(float3 position : POSITION, float4 normal : NORMAL, float2 uv : TEXCOORD) {
  Point result;
  float2 turned = float2(dot(turn.xy, position.xy), dot(turn.zw, position.xy));
  result.position = float4(place.xy + turned * place.w, place.z + position.z * 0.01, 1);
  result.uv = uv * window.xy + window.zw;
  result.shade = 0.6 + 0.4 * saturate(dot(normal.xyz, light.xyz));
  return result;
}

[RootSignature(ROOT)]
float4 ps(Point at) : SV_Target {
  float4 sum = layer0.Sample(smooth, at.uv) + layer1.Sample(smooth, at.uv) +
               layer2.Sample(smooth, at.uv) + layer3.Sample(smooth, at.uv) +
               layer4.Sample(smooth, at.uv) + layer5.Sample(smooth, at.uv) +
               layer6.Sample(smooth, at.uv) + layer7.Sample(smooth, at.uv);
  float3 colour = sum.rgb * 0.2 * tint.rgb * at.shade + earlier.Sample(smooth, at.uv).rgb * 0.1;
  return float4(colour, tint.a);
}
