// Notices the capture key and the file that `frameproof trigger` leaves.
#pragma once

#include "format/capture_settings.h"

namespace fp::standin {

// Ask at each Present. The settings are the same every time.
bool is_triggered(const CaptureSettings& settings) noexcept;

// Whether the key was pressed in a window of this process since the last call. It is one of
// Windows' virtual keys.
bool key_went_down(uint32_t key);

// On Linux the key is seen only in the X11 windows that were named here.
void watch_keys_in(uint32_t window);

}  // namespace fp::standin
