// Finds the parts of pipeline streams and state objects.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "d3d12/api/direct3d.h"

namespace fp::api {

// One part of a pipeline stream, in the form that a state object gives its parts.
struct StreamSubobject {
  D3D12_PIPELINE_STATE_SUBOBJECT_TYPE Type;
  const void* pDesc;  // Null where the type is unknown.
};

// Takes the first subobject off `rest`. False if no whole one is left. Nothing can be found after
// one of an unknown type, so that is the last.
bool take_subobject(D3D12_PIPELINE_STATE_STREAM_DESC& rest, StreamSubobject& subobject);
std::vector<StreamSubobject> split_stream(D3D12_PIPELINE_STATE_STREAM_DESC stream);

// The reverse. `stream` has stream_size() zeroed bytes, aligned for a pointer.
size_t stream_size(std::span<const StreamSubobject> subobjects);
void join_stream(std::span<const StreamSubobject> subobjects, void* stream);

// The place in `desc` of `subobject`, or of one just like it. NumSubobjects if there is none.
uint32_t subobject_index(const D3D12_STATE_OBJECT_DESC& desc,
                         const D3D12_STATE_SUBOBJECT* subobject);

}  // namespace fp::api
