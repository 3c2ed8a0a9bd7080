// What a shader printed, as text.
#pragma once

#include "model/rules.h"

namespace fp {

std::string printed_text(PrintType type, uint32_t word);
// As "1, 0.5".
std::string printed_values(const Print& print);
// As "400,300,0".
std::string printer_text(const Thread& thread);
// Why an event's prints were not all kept, given its `outside` or its `overflowed`.
std::string why_outside(const Thread& thread);
std::string why_overflowed(const Thread& thread);

}  // namespace fp
