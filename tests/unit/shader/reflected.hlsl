// Many kinds of bindings and members, for reflection_test.cpp.
// compile: pixel ps_6_2
// compile: library lib_6_6
// compile: stripped ps_6_2 -Qstrip_reflect
// compile: stripped_library lib_6_3 -Qstrip_reflect
// compile: halves cs_6_2 -enable-16bit-types

struct Light {
  float3 colour;
  uint flags;
  float2 ends[2];
};

cbuffer Frame : register(b2, space1) {
  float4x3 by_columns;
  row_major float2x3 by_rows;
  bool enabled;
  Light lights[2];
  double time;
  int grid[2][3];
  uint64_t ticks;
#ifndef __HLSL_ENABLE_16_BIT
  min16float rough;
#endif
  float2x2 spins[3];
};

struct Item {
  float3 place;
  double weight;
  float2x3 turn;
  Light light;
  uint low : 4;
  uint high : 28;
};

ConstantBuffer<Light> suns[3] : register(b4);
StructuredBuffer<Item> items : register(t1);
RWStructuredBuffer<uint2> pairs : register(u1);
ByteAddressBuffer raw : register(t2);
Texture2DArray<float4> layers[] : register(t0, space5);
RWBuffer<uint> counts : register(u2);
SamplerState smooth : register(s3);
tbuffer Table : register(t4) { float4 entry; };

export float4 everything(float2 at, uint which) {
  pairs[which] = raw.Load(0) + grid[1][2];
  counts[which] = items[which].light.flags + suns[which].flags;
  return layers[which].SampleLevel(smooth, float3(at, 0), 0) + entry;
}

float4 pixel(float2 at : TEXCOORD3, nointerpolation uint which : WHICH) : SV_Target1 {
  return everything(at, which);
}

float4 stripped(float2 at : TEXCOORD) : SV_Target { return everything(at, 0); }

#ifdef __HLSL_ENABLE_16_BIT
struct Small {
  half3 tint;
  float depth;
  half2x2 turn;
  uint16_t id;
};
ConstantBuffer<Small> small : register(b0);
RWStructuredBuffer<Small> smalls : register(u0);

[numthreads(1, 1, 1)]
void halves() { smalls[0].tint = small.tint; }
#endif
