// Encodes a call's live arguments. It is all inline, because every command of a program passes
// here.
#pragma once

#include <string>
#include <utility>

#include "d3d12/api/irregular_walks.h"

namespace fp::api {

// Writes into room that is already there.
struct FixedWriter {
  uint8_t* next;

  uint8_t* extend(size_t size) { return std::exchange(next, next + size); }
  void put_bytes(ByteView bytes) { std::memcpy(extend(bytes.size()), bytes.data(), bytes.size()); }
};

// Its encoding is its bytes in memory, so an array of it is written in one piece.
template <class T>
concept LiesAsEncoded = Scalar<T> || std::is_same_v<T, D3D12_VERTEX_BUFFER_VIEW> ||
                        std::is_same_v<T, D3D12_INDEX_BUFFER_VIEW>;

template <class Writer, class Policy>
class Encoder : public Visitor {
 public:
  Encoder(Writer& out, Policy& policy) : out_(out), policy_(policy) {}

  template <class T>
  void scalar(Name, const T& value) {
    put(value);
  }

  template <class T>
  void index(Name, const T& value, Index) {
    put(value);
  }

  void run_value(Name, uint64_t value, RunValue) { put(value); }

  void object(Name, IUnknown* object) { put(object ? policy_.object(object) : ObjectId::None); }

  template <class Char>
  void text(Name, const Char* text) {
    if (!put_presence(text)) return;
    const auto length = static_cast<uint32_t>(std::char_traits<Char>::length(text));
    put(length);
    out_.put_bytes(view_bytes(text, length * sizeof(Char)));
  }

  void shader(Name, const D3D12_SHADER_BYTECODE& shader) {
    if (!put_presence(shader.BytecodeLength != 0 ? shader.pShaderBytecode : nullptr)) return;
    const Hash hash = policy_.shader(view_bytes(shader.pShaderBytecode, shader.BytecodeLength));
    put(hash.high);
    put(hash.low);
  }

  void blob(Name, const void* bytes, Blob shape) {
    if (put_presence(bytes)) out_.put_bytes(view_bytes(bytes, shape.size));
  }

  template <class T, class Element>
  void pointer(Name, const T* elements, Pointer<Element> shape) {
    if (!put_presence(elements)) return;
    if constexpr (LiesAsEncoded<T>) {
      out_.put_bytes(view_bytes(elements, shape.count * sizeof(T)));
    } else {
      walk_elements(*this, elements, shape);
    }
  }

 private:
  template <Scalar T>
  void put(const T& value) {
    std::memcpy(out_.extend(sizeof value), &value, sizeof value);
  }

  bool put_presence(const void* pointer) {
    put(pointer != nullptr);
    return pointer != nullptr;
  }

  Writer& out_;
  Policy& policy_;
};

// For arguments that hold ids in place of objects.
struct UntranslatedPolicy {
  static ObjectId object(IUnknown* object) { return id_of(object); }
  static Hash shader(ByteView bytecode) { return hash_bytes(bytecode); }
};

// `policy` has the functions of UntranslatedPolicy, and is never given a null or empty argument.
template <CallType T, class Policy>
void encode_live(ByteWriter& out, const T& call, Policy&& policy) {
  const auto write = [&](auto& writer) {
    Encoder encoder(writer, policy);
    encoder.scalar(nullptr, T::id);
    walk_members(encoder, writable(call));
  };
  if constexpr (kFixedSize<T> != 0) {
    FixedWriter room{out.extend(kFixedSize<T>)};
    write(room);
  } else {
    write(out);
  }
}

}  // namespace fp::api
