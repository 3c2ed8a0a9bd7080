// The shaders of fragments.cpp, for the root signature of kit.h.
// compile: layers vs_5_1
// compile: shade ps_5_1
// compile: even_only ps_5_1
// compile: layers_dxil vs_6_0
// compile: shade_dxil ps_6_0
// compile: even_only_dxil ps_6_0
// compile: keep_patch hs_5_1
// compile: halve ds_5_1
// compile: mirror gs_5_1
// compile: from_material ps_5_1

cbuffer Arguments : register(b0) {
  uint value;
  uint reversed;
  float depth;
};

struct Corner {
  float4 at : SV_Position;
  nointerpolation uint shade : SHADE;
};

// Each triangle covers the target. The second lies behind the first, and the third before it.
Corner layers(uint id : SV_VertexID, uint instance : SV_InstanceID) {
  const uint layer = id / 3;
  const uint corner = reversed ? 2 - id % 3 : id % 3;
  Corner result;
  result.at = float4(corner == 1 ? 3.0 : -1.0, corner == 2 ? -3.0 : 1.0,
                     depth + (layer == 1 ? 0.125 : layer == 2 ? -0.125 : 0.0), 1.0);
  result.shade = value + layer + 10 * instance;
  return result;
}

uint4 shade(Corner corner) : SV_Target { return corner.shade; }

uint4 even_only(Corner corner) : SV_Target {
  if (corner.shade % 2) discard;
  return corner.shade;
}

Texture2D<float> materials[] : register(t0, space1);
SamplerState samplers[] : register(s0, space1);

// The vertex shader hands the indices on, so that a capture cannot know them.
uint4 from_material(Corner corner) : SV_Target {
  return materials[corner.shade].SampleLevel(samplers[corner.shade % 2], 0.5, 0) * 255 + 0.5;
}

Corner layers_dxil(uint id : SV_VertexID, uint instance : SV_InstanceID) { return layers(id, instance); }
uint4 shade_dxil(Corner corner) : SV_Target { return shade(corner); }
uint4 even_only_dxil(Corner corner) : SV_Target { return even_only(corner); }

struct Factors {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
};

Factors whole() {
  const Factors factors = {1, 1, 1, 1};
  return factors;
}

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("whole")]
Corner keep_patch(InputPatch<Corner, 3> patch, uint id : SV_OutputControlPointID) { return patch[id]; }

// Halves the depth.
[domain("tri")]
Corner halve(Factors factors, float3 weights : SV_DomainLocation, const OutputPatch<Corner, 3> patch) {
  Corner result;
  result.at = weights.x * patch[0].at + weights.y * patch[1].at + weights.z * patch[2].at;
  result.at.z /= 2;
  result.shade = patch[0].shade + 100;
  return result;
}

// The triangle, and then its mirror image.
[maxvertexcount(6)]
void mirror(triangle Corner corners[3], inout TriangleStream<Corner> stream) {
  for (uint copy = 0; copy < 2; ++copy) {
    for (uint i = 0; i < 3; ++i) {
      Corner result = corners[i];
      if (copy == 1) result.at.x = -result.at.x;
      result.shade += 1000 * (copy + 1);
      stream.Append(result);
    }
    stream.RestartStrip();
  }
}
