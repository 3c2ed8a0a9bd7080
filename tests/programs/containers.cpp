#include "containers.h"

#include <array>
#include <cstring>

namespace scenes {
namespace {

constexpr size_t kSignedFrom = 20;
constexpr size_t kHeaderBytes = 32;

void append(Bytes& to, const Bytes& more) { to.insert(to.end(), more.begin(), more.end()); }

// A container's checksum is MD5's state after a padding of its own.
void sign(Bytes& bytes) {
  Bytes message(bytes.begin() + kSignedFrom, bytes.end());
  const auto bits = static_cast<uint32_t>(message.size() * 8);
  const size_t rest = message.size() % 64;
  const Bytes count = bytes_of({bits});
  if (rest < 56)
    message.insert(message.end() - static_cast<ptrdiff_t>(rest), count.begin(), count.end());
  message.push_back(0x80);
  if (rest >= 56) {
    message.resize((message.size() + 63) / 64 * 64);
    append(message, count);
  }
  message.resize(message.size() / 64 * 64 + 60);
  append(message, bytes_of({bits >> 2 | 1}));

  struct {
    std::array<uint32_t, 2> count;
    std::array<uint32_t, 4> state;
    std::array<uint8_t, 80> rest;
  } md5{};
  const auto function = [](const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), name));
  };
  reinterpret_cast<void (*)(void*)>(function("MD5Init"))(&md5);
  reinterpret_cast<void (*)(void*, void*, UINT)>(function("MD5Update"))(&md5, message.data(),
                                                                        message.size());
  std::memcpy(&bytes[4], md5.state.data(), sizeof md5.state);
}

}  // namespace

Bytes container(const std::vector<Bytes>& parts) {
  Words header{0x43425844 /* DXBC */, 0, 0, 0, 0, 1, 0, static_cast<uint32_t>(parts.size())};
  Bytes body;
  for (const Bytes& part : parts) {
    header.push_back(kHeaderBytes + 4 * parts.size() + body.size());
    append(body, part);
  }
  header[6] = header.size() * 4 + body.size();
  Bytes bytes = bytes_of(header);
  append(bytes, body);
  sign(bytes);
  return bytes;
}

std::vector<Bytes> parts_of(const Bytes& container) {
  const auto word = [&](size_t offset) {
    uint32_t value = 0;
    std::memcpy(&value, &container.at(offset), sizeof value);
    return value;
  };
  std::vector<Bytes> parts;
  for (size_t i = 0; i < word(kHeaderBytes - 4); ++i) {
    const uint32_t start = word(kHeaderBytes + 4 * i);
    parts.emplace_back(container.begin() + start, container.begin() + start + 8 + word(start + 4));
  }
  return parts;
}

}  // namespace scenes
