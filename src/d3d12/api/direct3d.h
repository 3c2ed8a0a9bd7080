// Direct3D 12's declarations, the same on Windows and Linux. Include this, never <d3d12.h>.
#pragma once

// clang-format off
#ifdef _WIN32
#include <windows.h>
#include <unknwn.h>
#include <directx/d3d12.h>
#else
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <type_traits>

// The runtimes for Linux keep two habits of Windows that these headers drop there: WCHAR has 16
// bits, and a method returns a structure through a pointer that follows `this`.
// NOLINTBEGIN
#define wchar_t char16_t
#include <wsl/winadapter.h>
#include <rpc.h>
#include <rpcndr.h>
#include <directx/d3dcommon.h>
#define _WIN32
#include <directx/d3d12.h>
#undef _WIN32
#undef wchar_t
// NOLINTEND
#endif
#include <dxguids/dxguids.h>
// clang-format on

static_assert(sizeof(WCHAR) == 2);
