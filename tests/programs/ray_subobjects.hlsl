// The shaders of ray_locals.hlsl, with their subobjects in the library.
// compile: library lib_6_3
#include "ray_locals.hlsl"

// A state object's own takes its place.
GlobalRootSignature just_words = {"UAV(u1), RootConstants(num32BitConstants=3, b0)"};
LocalRootSignature one_constant = {"RootConstants(num32BitConstants=1, b0, space=2)"};
LocalRootSignature constant_and_views = {
    "RootConstants(num32BitConstants=1, b0, space=2), SRV(t0, space=2),"
    "DescriptorTable(UAV(u0, space=2))"};
TriangleHitGroup triangles = {"", "on_triangle"};
SubobjectToExportsAssociation for_others = {"one_constant", "missed;scale"};
SubobjectToExportsAssociation for_hits = {"constant_and_views", "triangles"};
RaytracingShaderConfig sizes = {4, 8};
RaytracingPipelineConfig depth = {1};
