// Stands in for the sample's billboard shader, and reads an emitter's constants as other types.
// compile: ps ps_5_0

struct Inner { float2 pair; int whole; };
struct Outer { float first; Inner inner[2]; };
cbuffer Seen : register(b1) {
  column_major float3x2 by_columns;
  Outer outer;
  row_major float2x3 by_rows;
  float spread[2];
};
float4 ps() : SV_Target { return by_columns[0][0] + outer.first + by_rows[0][0] + spread[1]; }
