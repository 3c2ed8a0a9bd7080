#include "inspect/parted_files.h"

#include <algorithm>

namespace fp {
namespace {

// Fewer are read sooner than a file is opened.
constexpr int64_t kEventsOfPart = 3000;
constexpr size_t kMostParts = 16;

}  // namespace

Range PartedFiles::Part::share(uint64_t count) const {
  const uint64_t each = count / of + 1;
  return {std::min(count, number * each), std::min(count, (number + 1) * each)};
}

PartedFiles::PartedFiles(const FrameFile& a, const FrameFile& b)
    : a_(a),
      b_(b),
      parts_(std::clamp<size_t>(a.count("events") / kEventsOfPart, 1,
                                std::min(core_count(), kMostParts))) {}

void PartedFiles::for_each(const std::function<void(const Part&)>& read) {
  threads_.for_each(count(), [&](size_t number) {
    std::optional<Part>& part = parts_[number];
    if (!part) part.emplace(number, count(), a_.opened_again(), b_.opened_again());
    read(*part);
  });
}

}  // namespace fp
