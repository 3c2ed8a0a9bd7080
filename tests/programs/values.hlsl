// The shaders of planted_values.cpp, for the root signature of kit.h.
// compile: read_three cs_5_1
// compile: read_twice cs_5_1
// compile: read_face cs_5_1
// compile: write_two cs_5_1
// compile: paint_two ps_5_1
// compile: place vs_5_1
// compile: far_50 cs_5_0 -Qstrip_reflect
// compile: far_51 cs_5_1 -Qstrip_reflect
// compile: far_60 cs_6_0 -Qstrip_reflect

RWStructuredBuffer<uint> words : register(u1);

Texture2D<float4> resolved : register(t1);
Texture2D<float4> copied : register(t2);
Texture2D<float4> cleared : register(t3);

[numthreads(1, 1, 1)]
void read_three() {
  words[0] = resolved.Load(0).r * 255 + 0.5;
  words[1] = copied.Load(0).r * 255 + 0.5;
  words[2] = cleared.Load(0).r * 255 + 0.5;
}

Texture2D<uint> plain : register(t1);
Texture2D<uint> as_uint : register(t2);
Texture2D<float> as_float : register(t3);

[numthreads(1, 1, 1)]
void read_twice() {
  words[0] = plain.Load(0);
  words[1] = as_uint.Load(0);
  words[2] = as_float.Load(0);
}

Texture2DArray<uint> face : register(t1);
Texture3D<uint> fog : register(t2);
Texture2D<uint2> stencil : register(t3);

[numthreads(1, 1, 1)]
void read_face() {
  words[0] = face.Load(0);
  words[1] = fog.Load(int4(0, 0, 2, 0));
  words[2] = stencil.Load(0).y;
}

RWStructuredBuffer<uint> low : register(u2);
RWStructuredBuffer<uint> high : register(u3);

[numthreads(1, 1, 1)]
void write_two() {
  low[0] = 111;
  high[0] = 222;
}

void paint_two(out uint4 first : SV_Target0, out uint4 second : SV_Target1) {
  first = 14;
  second = 15;
}

float4 place(float2 at : POSITION) : SV_Position { return float4(at, 0.0, 1.0); }

cbuffer Long : register(b1) { uint4 entries[40]; };

void far() { words[0] = entries[39].w; }

[numthreads(1, 1, 1)]
void far_50() { far(); }

[numthreads(1, 1, 1)]
void far_51() { far(); }

[numthreads(1, 1, 1)]
void far_60() { far(); }
