#include "d3d12/player/own_root_signature.h"

namespace fp {
namespace {

consteval uint32_t tag(const char (&name)[5]) {
  return name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24;
}

// Written out because the player cannot link a serializer. tests/transfers compares it with what
// D3D12SerializeRootSignature makes, and prints the checksum that belongs here.
// clang-format off
constexpr uint32_t kRootSignature[] = {
    // The container: checksum, version, size, and one part with its offset, tag and size.
    tag("DXBC"), 0xab927c32, 0xe4e656ba, 0x03e212fc, 0x013aefaa, 1, 172, 1, 36, tag("RTS0"), 128,
    // Version, the count and offset of parameters and of static samplers, and flags.
    D3D_ROOT_SIGNATURE_VERSION_1_0, 4, 24, 0, 128, D3D12_ROOT_SIGNATURE_FLAG_NONE,
    // Each OwnParameter, with the offset of its line below.
    D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, D3D12_SHADER_VISIBILITY_ALL, 72,
    D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, D3D12_SHADER_VISIBILITY_ALL, 84,
    D3D12_ROOT_PARAMETER_TYPE_SRV, D3D12_SHADER_VISIBILITY_ALL, 112,
    D3D12_ROOT_PARAMETER_TYPE_UAV, D3D12_SHADER_VISIBILITY_ALL, 120,
    0, 0, kOwnConstantCount,                             // b0
    1, 92, D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1, 0, 0, 0,  // One range, of t0.
    1, 0,                                                // t1
    0, 0,                                                // u0
};
// clang-format on

}  // namespace

ByteView serialized_own_root_signature() {
  return view_bytes(kRootSignature, sizeof kRootSignature);
}

Owned<ID3D12RootSignature> make_own_root_signature(const Gpu& gpu) {
  return gpu.make<ID3D12RootSignature>("making a root signature", [&](const IID& iid, void** out) {
    return gpu.device()->CreateRootSignature(0, kRootSignature, sizeof kRootSignature, iid, out);
  });
}

}  // namespace fp
