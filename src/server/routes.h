// The routes, which docs/viewer.md lists. Each function gives nothing for a path that is not its
// own.
#pragma once

#include "server/server.h"
#include "server/workbench.h"

namespace fp {

std::optional<ViewReply> answer_api(Workbench& bench, const ViewRequest& request);

// The files of the page, which are built into the program. It passes `token` on when it asks for
// the others.
std::optional<ViewReply> page_file(const std::string& path, const std::string& token);

}  // namespace fp
