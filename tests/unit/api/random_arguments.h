// Fills any call with seeded random arguments, through the same walks that encode it.
#pragma once

#include <algorithm>
#include <map>
#include <random>
#include <stdexcept>

#include "d3d12/api/irregular_walks.h"

namespace fp::api {

// As a Translator, it gives back the shaders that it made.
class RandomArguments : public Visitor, public Translator {
 public:
  static constexpr bool kFills = true;
  enum class Enums { Valid, SometimesInvalid };

  RandomArguments(uint64_t seed, Enums enums) : random_(seed), enums_(enums) {}

  template <class T>
  const T& make() {
    T& value = *static_cast<T*>(allocate(sizeof(T)));
    walk_members(*this, value);
    return value;
  }

  void* allocate(size_t size) { return std::memset(arena_.allocate(size + 1), 0, size + 1); }

  template <class T>
  void scalar(Name name, T& value) {
    uint64_t bits = random_() & bit_mask(name ? name : "");
    if constexpr (requires { enum_names(std::type_identity<T>{}); }) {
      const auto constants = enum_names(std::type_identity<T>{}).constants;
      if (enums_ == Enums::Valid || below(8) != 0) bits = constants[below(constants.size())].value;
    }
    std::memcpy(&value, &bits, sizeof value);
  }
  void scalar(Name, bool& value) { value = below(4) != 0; }

  template <class T>
  void index(Name, T& value, Index shape) {
    value = static_cast<T>(below(shape.limit));
  }

  void run_value(Name, uint64_t& value, RunValue) { value = is_there() ? random_() : 0; }

  template <class T>
  void object(Name, T*& object) {
    object = is_there() ? pointer_for<T>(ObjectId{8 * (1 + below(1000))}) : nullptr;
  }

  template <class Char>
  void text(Name, const Char*& text) {
    if (!is_there()) return;
    const size_t length = below(12);
    auto* const units = static_cast<Char*>(allocate((length + 1) * sizeof(Char)));
    std::generate_n(units, length, [&] { return static_cast<Char>(random_()); });
    text = units;
  }

  void shader(Name, D3D12_SHADER_BYTECODE& shader) {
    if (!is_there()) return;
    const ByteView bytecode = bytes(1 + below(32));
    shaders_[hash_bytes(bytecode)] = bytecode;
    shader = {bytecode.data(), bytecode.size()};
  }
  ByteView shader(Hash hash) override { return shaders_.at(hash); }

  void blob(Name name, const void*& data, Blob shape) {
    if (is_there(name, shape.size, shape.presence)) data = bytes(shape.size).data();
  }

  template <class T, class Element>
  void pointer(Name name, T*& elements, Pointer<Element> shape) {
    if (!is_there(name, shape.count, shape.presence)) return;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements can be pointers.
    elements = static_cast<T*>(allocate(shape.count * sizeof(T)));
    walk_elements(*this, elements, shape);
  }

  uint64_t below(uint64_t limit) { return random_() % limit; }

 private:
  using Translator::object;

  // Keeps lengths short.
  static uint64_t bit_mask(std::string_view name) {
    if (name == "RTsSingleHandleToDescriptorRange") return 0;
    for (const char* part : {"Num", "Count", "Size", "Length", "Dependencies", "RecordStride"}) {
      if (name.contains(part)) return 7;
    }
    return ~uint64_t{0};
  }

  bool is_there() { return below(5) != 0; }

  bool is_there(Name name, uint64_t count, Presence presence) {
    if (count > 64) throw std::logic_error(std::string("bit_mask misses the length of ") + name);
    return (presence == kRequired && count != 0) || is_there();
  }

  ByteView bytes(size_t size) {
    auto* const data = static_cast<uint8_t*>(allocate(size));
    std::generate_n(data, size, [&] { return static_cast<uint8_t>(random_()); });
    return {data, size};
  }

  std::mt19937_64 random_;
  Enums enums_;
  Arena arena_;
  std::map<Hash, ByteView> shaders_;
};

// A random call with that number, which lives as long as `random`. Its bytes are empty.
Call random_call(CallId id, RandomArguments& random);

// The encoding of an untranslated call's arguments.
Bytes encoded(const Call& call);

template <CallType T>
Bytes encoded(const T& call) {
  ByteWriter out;
  encode(out, call);
  return out.copy();
}

}  // namespace fp::api
