// Marks, in the second row, the one sample of each texel whose index is the column's.
// compile: vs vs_5_0
// compile: floats ps_5_0
// compile: unsigned_integers ps_5_0
// compile: signed_integers ps_5_0
// compile: no_colour ps_5_0

cbuffer Constants : register(b0) { uint4 mark; };

float4 vs(uint vertex : SV_VertexID) : SV_Position {
  return float4(vertex == 1 ? 3.0 : -1.0, vertex == 2 ? 3.0 : -1.0, 0.25, 1.0);
}

void keep_marked(float4 position, uint index) {
  if (uint(position.x) != index || uint(position.y) != 1) discard;
}

float4 floats(float4 position : SV_Position, uint index : SV_SampleIndex) : SV_Target {
  keep_marked(position, index);
  return asfloat(mark);
}

uint4 unsigned_integers(float4 position : SV_Position, uint index : SV_SampleIndex) : SV_Target {
  keep_marked(position, index);
  return mark;
}

int4 signed_integers(float4 position : SV_Position, uint index : SV_SampleIndex) : SV_Target {
  keep_marked(position, index);
  return asint(mark);
}

void no_colour(float4 position : SV_Position, uint index : SV_SampleIndex) {
  keep_marked(position, index);
}
