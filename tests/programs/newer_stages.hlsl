// The shaders of newer_stages.cpp.
// compile: amplify as_6_5
// compile: strip ms_6_5
// compile: shade ps_6_0
// compile: cover vs_6_0
// compile: show_rate ps_6_4
// compile: leave_feedback cs_6_5

cbuffer Arguments : register(b0) { uint value; };
RWStructuredBuffer<uint> words : register(u1);
StructuredBuffer<uint> source : register(t0);

struct Payload {
  uint base;
};

struct Corner {
  float4 at : SV_Position;
  nointerpolation uint shade : SHADE;
};

groupshared Payload handed_on;

[numthreads(1, 1, 1)]
void amplify() {
  handed_on.base = value;
  words[0] = value;
  DispatchMesh(2, 1, 1, handed_on);
}

// Group 0 covers the left half of the target, and group 1 the right.
[outputtopology("triangle")]
[numthreads(4, 1, 1)]
void strip(uint group : SV_GroupID, uint thread : SV_GroupIndex, in payload Payload given,
           out vertices Corner corners[4], out indices uint3 triangles[2]) {
  SetMeshOutputCounts(4, 2);
  corners[thread].at = float4(group + thread / 2 - 1.0, thread % 2 * 2.0 - 1.0, 0.0, 1.0);
  corners[thread].shade = given.base + source[group];
  if (thread < 2) triangles[thread] = uint3(0, 1, 2) + thread;
  if (thread == 0) words[1 + group] = given.base + group + 1;
}

uint4 shade(Corner corner) : SV_Target { return corner.shade; }

float4 cover(uint id : SV_VertexID) : SV_Position {
  return float4(id == 1 ? 3.0 : -1.0, id == 2 ? -3.0 : 1.0, 0.0, 1.0);
}

uint4 show_rate(uint rate : SV_ShadingRate) : SV_Target { return value + rate; }

Texture2D<float> sampled : register(t0, space3);
SamplerState nearest : register(s0, space3);
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback : register(u0, space3);

// Samples mip 0, in the middle of the top right quarter.
[RootSignature("DescriptorTable(SRV(t0, space=3), UAV(u0, space=3)),"
               "StaticSampler(s0, space=3, filter=FILTER_MIN_MAG_MIP_POINT)")]
[numthreads(1, 1, 1)]
void leave_feedback() { feedback.WriteSamplerFeedbackLevel(sampled, nearest, float2(0.75, 0.25), 0); }
