#include "assembled_shaders.h"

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

Bytes shader(uint32_t version, const std::vector<Words>& instructions) {
  Words tokens{0x58454853 /* SHEX */, 0, version, 0};
  for (const Words& each : instructions) tokens.insert(tokens.end(), each.begin(), each.end());
  tokens[3] = tokens.size() - 2;
  tokens[1] = tokens[3] * 4;
  return container({bytes_of(tokens)});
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

const Bytes& append_shader() {
  static const Bytes bytes = shader(
      0x50050, {
                   {0x04000059, 0x00208e46, 0, 1},              // dcl_constantbuffer cb0[1]
                   {0x0480009e, 0x0011e000, 3, 4},              // dcl_uav_structured_opc u3, 4
                   {0x02000068, 1},                             // dcl_temps 1
                   {0x0400009b, 1, 1, 1},                       // dcl_thread_group 1, 1, 1
                   {0x050000b2, 0x00100012, 0, 0x0011e000, 3},  // imm_atomic_alloc r0.x, u3
                   // store_structured u3.x, r0.x, l(0), cb0[0].x
                   {0x0a0000a8, 0x0011e012, 3, 0x0010000a, 0, 0x00004001, 0, 0x0020800a, 0, 0},
                   {0x0100003e},  // ret
               });
  return bytes;
}

const Bytes& add_to_any_shader() {
  static const Bytes bytes = shader(
      0x50051, {
                   {0x07000059, 0x00308e46, 0, 0, 0, 1, 0},  // dcl_constantbuffer CB0[0:0][1]
                   {0x0700009e, 0x0031ee46, 0, 0, 0xffffffff, 4,
                    1},                       // dcl_uav_structured U0[0:*], 4, space=1
                   {0x0200005f, 0x00020012},  // dcl_input vThreadID.x
                   {0x02000068, 1},           // dcl_temps 1
                   {0x0400009b, 4, 1, 1},     // dcl_thread_group 4, 1, 1
                   {0x07000036, 0x00100012, 0, 0x0030801a, 0, 0, 0},  // mov r0.x, CB0[0][0].y
                   {0x04000036, 0x00100022, 0, 0x0002000a},           // mov r0.y, vThreadID.x
                   {0x05000036, 0x00100042, 0, 0x00004001, 0},        // mov r0.z, l(0)
                   // atomic_iadd U0[r0.x], r0.yzyy, CB0[0][0].x
                   {0x0b0000ad, 0x0421e000, 0, 0x0010000a, 0, 0x00100596, 0, 0x0030800a, 0, 0, 0},
                   {0x0100003e},  // ret
               });
  return bytes;
}

}  // namespace scenes
