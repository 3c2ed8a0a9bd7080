// What the viewer needs of the operating system.
#pragma once

#include "base/hash.h"

namespace fp {

// Fills `bytes`, at most 256 of them, from the system's source of secrets.
void fill_with_secret(std::span<unsigned char> bytes);

// Asks the user's browser to open `url`, and does not wait for it. False if nothing could be asked.
bool open_in_browser(const std::string& url);

}  // namespace fp
