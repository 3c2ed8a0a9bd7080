#include "format/byte_stream.h"

#include <algorithm>

#include "base/error.h"

namespace fp {

void ByteWriter::grow(size_t extra) {
  const size_t used = size();
  const size_t capacity = std::max<size_t>({256, 2 * used, used + extra});
  auto larger = std::make_unique_for_overwrite<uint8_t[]>(capacity);
  std::copy_n(storage_.get(), used, larger.get());
  storage_ = std::move(larger);
  next_ = storage_.get() + used;
  end_ = storage_.get() + capacity;
}

void ByteReader::ran_out(uint64_t wanted) const {
  bad_input("the data is damaged: it ends after {} bytes where {} are needed", rest_.size(),
            wanted);
}

}  // namespace fp
