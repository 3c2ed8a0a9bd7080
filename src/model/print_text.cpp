#include "model/print_text.h"

#include <bit>

#include "base/text.h"

namespace fp {

std::string printed_text(PrintType type, uint32_t word) {
  if (type == PrintType::Float) return text("{}", std::bit_cast<float>(word));
  return type == PrintType::Int ? text("{}", static_cast<int32_t>(word)) : text("{}", word);
}

std::string printed_values(const Print& print) {
  std::vector<std::string> values;
  values.reserve(print.words.size());
  for (const uint32_t word : print.words) values.push_back(printed_text(print.type, word));
  return joined(values, ", ");
}

std::string printer_text(const Thread& thread) {
  return text("{},{},{}", thread[0], thread[1], thread[2]);
}

std::string why_outside(const Thread& thread) {
  return text("other threads printed too, such as {0}; to see it, add threads={0}",
              printer_text(thread));
}

std::string why_overflowed(const Thread& thread) {
  return text("thread {} printed more than the {} values that are kept", printer_text(thread),
              kPrintsPerThread);
}

}  // namespace fp
