// The source that a shader embeds.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

// [{"name": "blur.hlsl", "text": "..."}]. `digits` start the shader's hash.
Json sources_json(const FrameFile& file, std::string_view digits);

}  // namespace fp
