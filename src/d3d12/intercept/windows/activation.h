// Decides whether the tool is at work in this program, and with which settings.
#pragma once

#include <filesystem>

#include "format/capture_settings.h"

namespace fp::standin {

// The first call loads them and opens the log. Null if the stand-ins are only to pass calls on:
// when the settings are bad, or the stand-ins were put here for another program.
const CaptureSettings* active_settings() noexcept;

// Starts the recorder, once. False if the tool is not active.
bool start_recorder() noexcept;

// The folder that holds the stand-ins.
std::filesystem::path standin_folder();

}  // namespace fp::standin
