// The pattern of the rule `solid` in DXIL. solid_shader.cpp puts a colour in place of the numbers.
// compile: main ps_6_0 -Qstrip_reflect

void main(out float4 targets[8] : SV_Target) {
  [unroll] for (int i = 0; i < 8; ++i) targets[i] = float4(1, 2, 3, 4);
}
