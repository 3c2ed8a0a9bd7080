// The shaders of planted_costs.cpp. Each stores one word.
// compile: copy_to_place cs_5_1 -Qstrip_reflect
// compile: store_in_named cs_5_1 -Qstrip_reflect
// compile: store_in_any cs_5_1 -Qstrip_reflect
// compile: store_in_any_image cs_5_1 -Qstrip_reflect

cbuffer Arguments : register(b0) {
  uint value;
  uint index;
  uint place;
};

RWStructuredBuffer<uint> words : register(u1);
StructuredBuffer<uint> source : register(t0);

[numthreads(1, 1, 1)]
void copy_to_place() { words[place] = source[index]; }

RWStructuredBuffer<uint> any_words[] : register(u0, space1);
RWTexture2D<uint> any_image[] : register(u0, space1);

[numthreads(1, 1, 1)]
void store_in_named() { any_words[index][place] = value; }

// The bytecode of these two does not show which.
[numthreads(1, 1, 1)]
void store_in_any(uint3 group : SV_GroupID) { any_words[index + group.y][place] = value; }

[numthreads(1, 1, 1)]
void store_in_any_image(uint3 group : SV_GroupID) {
  any_image[index + group.y][uint2(place, 1)] = value;
}
