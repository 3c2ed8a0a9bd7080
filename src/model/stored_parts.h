// Gives a cut those of its bytes that the original capture holds.
#pragma once

#include "base/error.h"
#include "model/survey.h"

namespace fp {

// Many parts of one stored copy come in a row, and it is read once for them.
class StoredParts {
 public:
  // The spool, the cut's copy and the original's steps are those of any back end.
  void add_to(auto& spool, const auto& copy, const ByteSource& from, auto& original) {
    const auto& [kind, id, part] = from;
    if (std::exchange(held_, std::pair(kind, id)) != std::pair(kind, id)) {
      std::optional<Bytes> read =
          kind == ByteSource::Kind::Contents ? original.contents(id) : original.checkpoint(id);
      bytes_ = read ? std::move(*read) : Bytes();
    }
    if (bytes_.empty()) return spool.add_failure(copy, "the original capture lacks these bytes");
    const auto [first, size] = part.value_or(std::pair<uint64_t, uint64_t>(0, bytes_.size()));
    if (first > bytes_.size() || size > bytes_.size() - first)
      bad_input("the capture is damaged: copy {} has too few bytes", id);
    spool.add_bytes(copy, ByteView(bytes_).subspan(first, size));
  }

 private:
  std::pair<ByteSource::Kind, uint64_t> held_{};  // No copy has the id 0.
  Bytes bytes_;
};

}  // namespace fp
