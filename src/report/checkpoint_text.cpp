#include "report/checkpoint_text.h"

#include "base/text.h"

namespace fp {

std::string resource_text(ObjectId id, const std::string& name) {
  return name.empty() ? text("resource {}", id) : name;
}

std::string resource_text(const CheckpointInfo& checkpoint) {
  const std::string name = resource_text(checkpoint.resource, checkpoint.resource_name);
  const std::vector<std::string> words = subresource_words(checkpoint);
  return words.empty() ? name : text("{} ({})", name, joined(words, ", "));
}

std::string format_text(const CheckpointInfo& checkpoint) {
  return checkpoint.is_buffer() ? "buffer" : checkpoint.format;
}

std::string extent_text(const CheckpointInfo& checkpoint) {
  if (checkpoint.is_buffer()) return size_text(checkpoint.size);
  std::string extent = text("{}x{}", checkpoint.width, checkpoint.height);
  if (checkpoint.depth > 1) extent += text("x{}", checkpoint.depth);
  if (checkpoint.samples > 1) extent += text(", {} samples", checkpoint.samples);
  return extent;
}

}  // namespace fp
