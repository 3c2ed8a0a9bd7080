// The routes, which docs/viewer.md lists. Each function gives nothing for a path that is not its
// own.
#pragma once

#include "server/server.h"
#include "server/viewed_files.h"

namespace fp {

// Each request opens its capture anew, so requests share nothing.
std::optional<ViewReply> answer_api(const std::vector<ViewedFile>& files,
                                    const ViewRequest& request);

// The files of the page, which are built into the program. It passes `token` on when it asks for
// the others.
std::optional<ViewReply> page_file(const std::string& path, const std::string& token);

}  // namespace fp
