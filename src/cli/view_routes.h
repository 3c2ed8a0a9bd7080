// The routes under /api/, which docs/viewer.md lists.
#pragma once

#include "cli/view_files.h"
#include "cli/view_server.h"

namespace fp {

// Each request opens its capture anew, so requests share nothing.
std::optional<ViewReply> answer_api(const std::vector<ViewedFile>& files,
                                    const ViewRequest& request);

}  // namespace fp
