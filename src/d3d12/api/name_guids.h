// The keys under which an object keeps its name: WKPDID_D3DDebugObjectName and its wide twin.
// DirectX-Headers defines them only in a library.
#pragma once

#include "d3d12/api/direct3d.h"

namespace fp {

constexpr GUID kObjectName = {
    0x429b8c22, 0x9188, 0x4b0c, {0x87, 0x42, 0xac, 0xb0, 0xbf, 0x85, 0xc2, 0x00}};
constexpr GUID kWideObjectName = {
    0x4cca5fd8, 0x921f, 0x42c8, {0x85, 0x66, 0x70, 0xca, 0xf2, 0xa9, 0xb7, 0x41}};

}  // namespace fp
