// What a call reads and writes when the CPU runs it, and what decides whether it runs.
#pragma once

#include <set>

#include "vulkan/interpret/bindings.h"

namespace fp::vk::soft {

// Long arrays of descriptors that are only read.
using SeenArrays = std::set<std::tuple<const Object*, const SetBinding*, size_t>>;

// Without the records of an indirect call, and without an array that `seen` has had.
std::vector<Access> reach_of(const Action& action, Objects& objects, SeenArrays* seen = nullptr);

// Whether conditional rendering is on, and applies to it.
bool is_conditional(const Action& action);
// `word` is what the condition's buffer held.
bool is_rendered(const Action& action, ByteView word);

// Gives the bytes of a buffer, or throws an Error for an unknown answer.
using RecordReader = std::function<Bytes(const Region&)>;

// Those that a draw or a dispatch stands for. Empty for a call that is just one.
std::optional<std::vector<DrawCounts>> commands_in(const Action& action, const RecordReader& read);

}  // namespace fp::vk::soft
