// Prints what `debug` and `why` find, for people.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

// As "pixel 12, 40 of primitive 3". These take an object with the keys of inspect/use_json.h.
std::string thread_text(const Json& json);
// As "blur.hlsl:31: sum += w;", or else the instruction.
std::string code_text(const Json& json);

struct StepPage {
  uint64_t first = 0;
  uint64_t count = 200;
  bool by_instruction = false;  // Even if it has its source.
};

void print_trace(const Json& trace, StepPage page);
// With so many of each writer's inputs, besides those that are followed.
void print_why(const Json& why, uint64_t inputs);

}  // namespace fp
