#include "d3d12/shader/container.h"

#include "base/error.h"

namespace fp {
namespace {

constexpr size_t kTagSize = 4;
constexpr size_t kChecksumAndVersionSize = 20;

std::string_view read_tag(ByteReader& reader) {
  return {reinterpret_cast<const char*>(reader.take(kTagSize).data()), kTagSize};
}

}  // namespace

Container::Container(ByteView bytes) {
  ByteReader header(bytes);
  if (bytes.size() < kTagSize || read_tag(header) != "DXBC") {
    bad_input("it does not begin with DXBC, as a compiler's output does");
  }
  header.take(kChecksumAndVersionSize);
  const auto size = header.get<uint32_t>();
  if (size > bytes.size()) bad_input("it has {} of its {} bytes", bytes.size(), size);
  bytes_ = bytes.first(size);

  for (auto count = header.get<uint32_t>(); count > 0; --count) {
    ByteReader reader = reader_at(bytes_, header.get<uint32_t>());
    const std::string_view tag = read_tag(reader);
    parts_.push_back({tag, reader.take(reader.get<uint32_t>())});
  }
}

std::optional<ByteView> Container::part(std::string_view tag) const {
  for (const Part& candidate : parts_) {
    if (candidate.tag == tag) return candidate.data;
  }
  return std::nullopt;
}

ByteReader reader_at(ByteView bytes, uint32_t offset) {
  if (offset > bytes.size()) bad_input("offset {} lies outside its {} bytes", offset, bytes.size());
  return ByteReader(bytes.subspan(offset));
}

}  // namespace fp
