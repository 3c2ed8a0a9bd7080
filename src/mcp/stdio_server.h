// Carries the Model Context Protocol over standard input and output, a message to a line.
#pragma once

#include "mcp/toolbox.h"

namespace fp {

// Returns when the input has ended and all of it is answered, when the output is closed, or when
// the process is interrupted.
void serve_tools(Toolbox& tools);

}  // namespace fp
