// Sampler feedback maps. Their bytes are opaque, so none is ever copied.
#pragma once

#include "d3d12/api/direct3d.h"

namespace fp {

constexpr const char* kFeedbackBytes = "sampler feedback";

inline bool is_feedback_map(const D3D12_RESOURCE_DESC& desc) {
  return desc.Format == DXGI_FORMAT_SAMPLER_FEEDBACK_MIN_MIP_OPAQUE ||
         desc.Format == DXGI_FORMAT_SAMPLER_FEEDBACK_MIP_REGION_USED_OPAQUE;
}

}  // namespace fp
