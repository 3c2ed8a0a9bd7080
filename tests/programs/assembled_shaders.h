// Compute shaders that vkd3d-compiler cannot compile, written as bytecode. The names are those of
// scenes.hlsl.
#pragma once

#include "scene.h"

namespace scenes {

// table_words[table_words.IncrementCounter()] = value, in one thread.
const Bytes& append_shader();

// InterlockedAdd(any_words[index][id.x], value) in four threads, where any_words[] is an unbounded
// array from u0 in space 1.
const Bytes& add_to_any_shader();

// A signed container of these parts, each of which starts with its tag and size.
Bytes container(const std::vector<Bytes>& parts);
std::vector<Bytes> parts_of(const Bytes& container);

}  // namespace scenes
