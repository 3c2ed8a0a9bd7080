// The table of settings, as a command's flags.
#pragma once

#include <span>
#include <string_view>

#include "cli/command.h"
#include "format/setting_keys.h"

namespace fp {

// Declares a flag for each key in `only`, or for all of them if that is empty.
void declare_settings(Usage& usage, Settings& into, std::span<const std::string_view> only = {});

}  // namespace fp
