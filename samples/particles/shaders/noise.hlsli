// Hashes, and noise made from them.

uint hash(uint x) {
  x = (x ^ (x >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

// Three numbers from 0 to 1.
float3 random3(uint key) {
  uint bits = hash(key);
  return (uint3(bits, bits >> 10, bits >> 20) & 1023u) / 1023.0;
}

float3 cell_random(float2 cell) {
  uint2 whole = (uint2)(cell + 8192);
  return random3(whole.x + whole.y * 16411u);
}

// Smooth, from 0 to 1.
float value_noise(float2 p) {
  float2 t = smoothstep(0, 1, frac(p));
  uint2 cell = (uint2)(floor(p) + 8192);
  uint4 corners = (cell.x + cell.y * 16411u + uint4(0, 1, 16411, 16412)) * 0x7feb352du;
  float4 values = (((corners ^ (corners >> 15)) * 0x846ca68bu) >> 16) / 65535.0;
  float2 rows = lerp(values.xz, values.yw, t.x);
  return lerp(rows.x, rows.y, t.y);
}

float clouds(float2 p) {
  return 0.55 * value_noise(p) + 0.3 * value_noise(p * 2.3 + 17) + 0.15 * value_noise(p * 5.7);
}
