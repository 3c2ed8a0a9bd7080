// Cuts a long answer into pages, each of which is JSON in the shape of the whole.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

struct AnswerPage {
  // Some of the members, elements or characters of each value that does not fit.
  Json part;
  std::string starts_at;  // A JSON pointer to the first of those, within the whole.
  uint64_t pages = 1;
};

// `page` counts from 1. A part has about `size` bytes at most. An object's short members come
// first, since they tell how to read the long ones. Throws an Error past the last page.
AnswerPage answer_page(const Json& answer, uint64_t page, size_t size);

// In ASCII, so that no character of a capture is hidden from whoever reads it.
std::string ascii_json(const Json& value);

}  // namespace fp
