// How a capture of Direct3D 12 is sealed.
#pragma once

#include "seal/sealer.h"

namespace fp {

extern const ApiTables kDirect3dTables;

inline SealSummary seal(const SealRequest& request) { return seal(kDirect3dTables, request); }

// A TableDeriver.
inline void derive_tables(const FrameFile& file, FrameWriter& tables) {
  derive_tables(kDirect3dTables, file, tables);
}

}  // namespace fp
