// A shader whose bindings shader_info_test.cpp knows.
// compile: registers ps_4_0

cbuffer Constants : register(b3) { uint slot; };
Texture2D<float4> image : register(t5);
SamplerState nearest : register(s2);

float4 registers(float2 uv : TEXCOORD) : SV_Target {
  return image.Sample(nearest, uv) * slot;
}
