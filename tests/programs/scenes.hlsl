// The shaders of the test scenes. kit.h describes the root signature that they share.
// compile: cover vs_5_1
// compile: stream vs_5_1
// compile: paint ps_5_1
// compile: paint_floats ps_5_1
// compile: paint_samples ps_5_1
// compile: paint_and_count ps_5_1
// compile: paint_from_texture ps_5_1
// compile: add cs_5_1
// compile: add_source cs_5_1
// compile: add_constant cs_5_1
// compile: add_texels cs_5_1
// compile: add_samples cs_5_1
// compile: add_to_image cs_5_1
// compile: add_to_table cs_5_1
// compile: add_to_any cs_5_1 -Qstrip_reflect
// compile: append cs_5_1 -Qstrip_reflect
// compile: take_tickets cs_5_1

cbuffer Arguments : register(b0) {
  uint value;
  uint index;
  float depth;
};
cbuffer Constants : register(b1) { uint constant; };

RWStructuredBuffer<uint> words : register(u1);
RWTexture2D<uint> image : register(u2);
RWStructuredBuffer<uint> table_words : register(u3);
RWStructuredBuffer<uint> any_words[] : register(u0, space1);
StructuredBuffer<uint> source : register(t0);
Texture2D<uint> texels : register(t1);
Texture2DMS<float> depth_samples : register(t2);
Texture2DMS<uint2> stencil_samples : register(t3);

float4 cover(uint id : SV_VertexID) : SV_Position {
  return float4(id == 1 ? 3.0 : -1.0, id == 2 ? -3.0 : 1.0, depth, 1.0);
}

float4 stream(uint id : SV_VertexID) : SV_Position { return float4(id, value, 0.0, 1.0); }

uint4 paint() : SV_Target { return value; }

float4 paint_floats() : SV_Target { return asfloat(value); }

uint4 paint_samples(uint number : SV_SampleIndex) : SV_Target { return value + number; }

uint4 paint_and_count() : SV_Target {
  InterlockedAdd(words[0], 1);
  return value;
}

uint4 paint_from_texture(float4 at : SV_Position) : SV_Target {
  return texels.Load(int3(at.xy, 0)) + value;
}

[numthreads(4, 1, 1)]
void add(uint3 id : SV_DispatchThreadID) { words[id.x] += value; }

[numthreads(4, 1, 1)]
void add_source(uint3 id : SV_DispatchThreadID) { words[id.x] += source[id.x]; }

[numthreads(4, 1, 1)]
void add_constant(uint3 id : SV_DispatchThreadID) { words[id.x] += constant; }

[numthreads(4, 1, 1)]
void add_texels(uint3 id : SV_DispatchThreadID) { words[id.x] += texels.Load(int3(id.x, 0, 0)); }

// Depth in hundredths, and stencil in thousands.
[numthreads(4, 1, 1)]
void add_samples(uint3 id : SV_DispatchThreadID) {
  words[id.x] += uint(depth_samples.Load(int2(0, 0), id.x) * 100.0 + 0.5) +
                 stencil_samples.Load(int2(0, 0), id.x).y * 1000;
}

[numthreads(4, 4, 1)]
void add_to_image(uint3 id : SV_DispatchThreadID) { image[id.xy] += value; }

// It only reads `words`.
[numthreads(4, 1, 1)]
void add_to_table(uint3 id : SV_DispatchThreadID) { table_words[id.x] += value + words[id.x]; }

// Its bytecode does not show which of them it writes.
[numthreads(4, 1, 1)]
void add_to_any(uint3 id : SV_DispatchThreadID) {
  InterlockedAdd(any_words[index + id.y][id.x], value);
}

[numthreads(1, 1, 1)]
void append() { table_words[table_words.IncrementCounter()] = value; }

[numthreads(1, 1, 1)]
void take_tickets() {
  uint ticket;
  InterlockedAdd(words[0], 1, ticket);
  words[1] = ticket + value;
}
