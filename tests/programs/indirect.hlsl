// The shaders of indirect.cpp that scenes.hlsl lacks.
// compile: place vs_6_0
// compile: tint ps_6_0
// compile: add_all cs_6_0

cbuffer Arguments : register(b0) { uint value; };
cbuffer Constants : register(b1) { uint constant; };
RWStructuredBuffer<uint> words : register(u1);
StructuredBuffer<uint> source : register(t0);

struct Corner {
  float4 at : SV_Position;
  nointerpolation uint shade : SHADE;
};

Corner place(float2 at : POSITION, uint shade : SHADE) {
  const Corner corner = {float4(at, 0.0, 1.0), shade};
  return corner;
}

uint4 tint(Corner corner) : SV_Target { return corner.shade + value; }

[numthreads(4, 1, 1)]
void add_all(uint3 id : SV_DispatchThreadID) { words[id.x] += value + constant + source[id.x]; }
