// Takes compiled shaders and root signatures apart, and puts them together.
#pragma once

#include "scene.h"

namespace scenes {

// A signed container of these parts, each of which starts with its tag and size.
Bytes container(const std::vector<Bytes>& parts);
std::vector<Bytes> parts_of(const Bytes& container);

}  // namespace scenes
