// Lists each draw, clear and copy over one texel, with what it did there.
#pragma once

#include "inspect/pixel_history.h"

namespace fp {

std::string_view result_name(FragmentResult result);

// The array `draws` of docs/history.md. With a moment, it ends there. Without `redo`, each pass is
// one entry whose source is unknown.
Json pixel_draws_json(const FrameFile& file, const PixelQuery& query, Redo* redo,
                      const Progress& progress = {});

}  // namespace fp
