// What every pass knows of the frame. Keep it in step with passes/frame_constants.h.

cbuffer Frame : register(b0) {
  row_major float4x4 view_projection;
  row_major float4x4 moon_view_projection;
  float3 eye;
  float time;
  float3 camera_right;
  float half_width;
  float3 camera_up;
  float half_height;
  float3 camera_forward;
  float depth_offset;
  float3 to_moon;
  float depth_scale;
  float4 light_places[12];
  float4 light_colours[12];
  uint light_count;
};

SamplerState smooth : register(s0);
SamplerComparisonState shadow_test : register(s1);

struct ScreenPoint {
  float4 position : SV_Position;
  float2 uv : TEXCOORD;
};
