// Tells the user of a file that was sealed.
#pragma once

#include "engine/sealing.h"

namespace fp {

// On standard error.
void print_sealed(const SealedFile& file);
// {"captures": [...]}, on standard output.
void print_sealed_json(const std::vector<SealedFile>& files);

// `word` as it would be typed in this system's shell, for a command that a message suggests.
std::string shell_word(const std::string& word);

}  // namespace fp
