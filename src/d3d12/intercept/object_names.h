// Passes the names that a program gives its objects to the recorder.
#pragma once

#include "d3d12/record/recorder.h"

namespace fp::intercept {

// The arguments of SetName. Null takes the name away.
void note_name(record::Object& object, const WCHAR* name) noexcept;

// The arguments of SetPrivateData, which is ignored unless it sets a name.
void note_private_data(record::Object& object, REFGUID key, UINT size, const void* data) noexcept;

}  // namespace fp::intercept
