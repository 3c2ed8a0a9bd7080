// Stand in for a draw's pixel shader, to tell its fragments apart. A pipeline may not mix DXBC and
// DXIL, and SV_PrimitiveID is the draw's own only where no stage before has replaced it.
// compile: with_primitive ps_5_0 -Qstrip_reflect
// compile: facing_only ps_5_0 -Qstrip_reflect
// compile: with_primitive_dxil ps_6_0 -Qstrip_reflect
// compile: facing_only_dxil ps_6_0 -Qstrip_reflect

uint2 with_primitive(uint primitive : SV_PrimitiveID, bool front : SV_IsFrontFace) : SV_Target {
  return uint2(front ? 1 : 0, primitive);
}

uint2 facing_only(bool front : SV_IsFrontFace) : SV_Target { return uint2(front ? 1 : 0, 0); }

uint2 with_primitive_dxil(uint primitive : SV_PrimitiveID, bool front : SV_IsFrontFace) : SV_Target {
  return with_primitive(primitive, front);
}

uint2 facing_only_dxil(bool front : SV_IsFrontFace) : SV_Target { return facing_only(front); }
