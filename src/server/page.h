// The files of the viewer's page, which are built into the program.
#pragma once

#include "server/server.h"

#include "base/hash.h"

namespace fp {

// Empty unless `path` is one of them. The page passes `token` on when it asks for the others.
std::optional<ViewReply> page_file(const std::string& path, const std::string& token);

}  // namespace fp
