// The routes under /api/, which docs/viewer.md lists.
#pragma once

#include "server/server.h"
#include "server/viewed_files.h"

#include "base/hash.h"

namespace fp {

// Each request opens its capture anew, so requests share nothing.
std::optional<ViewReply> answer_api(const std::vector<ViewedFile>& files,
                                    const ViewRequest& request);

}  // namespace fp
