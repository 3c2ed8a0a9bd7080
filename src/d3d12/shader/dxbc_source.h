// Reads the source that the older compiler embeds, in a program database.
#pragma once

#include <map>

#include "d3d12/shader/dxbc_program.h"
#include "ir/module.h"

namespace fp::dxbc {

// What the source calls a register's component once an instruction has written it.
struct Written {
  uint32_t instruction = 0;
  uint32_t type = 0;      // A D3D10_SB_OPERAND_TYPE.
  uint32_t location = 0;  // Four for each register.
  auto operator<=>(const Written&) const = default;
};
using Aliases = std::multimap<Written, ir::Label>;

// Fills in the files and each instruction's line. A database that cannot be read gives nothing.
Aliases add_source(ByteView database, const Program& program, ir::Listing& listing);

}  // namespace fp::dxbc
