// The visitor that fills arguments from their encoding. Use it through decode() and unpack().
#pragma once

#include "d3d12/api/irregular_walks.h"

namespace fp::api {

[[noreturn]] void damaged_call(Name member, std::string_view fault);

class Decoder : public Visitor {
 public:
  static constexpr bool kFills = true;

  Decoder(ByteReader& in, Arena& arena, Translator& translator)
      : in_(in), arena_(arena), translator_(translator) {}

  void* allocate(size_t size);

  template <class T>
  void scalar(Name, T& value) {
    std::memcpy(&value, in_.take(sizeof value).data(), sizeof value);
  }
  void scalar(Name, bool& value) { value = in_.get<bool>(); }

  template <class T>
  void index(Name name, T& value, Index shape) {
    scalar(name, value);
    if (number(value) >= shape.limit) damaged_call(name, "is out of range");
  }

  void run_value(Name, uint64_t& value, RunValue kind);

  template <class T>
  void object(Name, T*& object) {
    const auto id = in_.get<ObjectId>();
    object = id == ObjectId::None ? nullptr : static_cast<T*>(translator_.object(id));
  }

  template <class Char>
  void text(Name name, const Char*& text) {
    if (!is_present(name, 1, kOptional)) return;
    text = static_cast<const Char*>(copy(in_.get<uint32_t>() * sizeof(Char)));
  }

  void shader(Name name, D3D12_SHADER_BYTECODE& shader);

  void blob(Name name, const void*& bytes, Blob shape) {
    if (is_present(name, shape.size, shape.presence)) bytes = copy(shape.size);
  }

  template <class T, class Element>
  void pointer(Name name, T*& elements, Pointer<Element> shape) {
    if (!is_present(name, shape.count, shape.presence)) return;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements can be pointers.
    elements = static_cast<T*>(allocate_elements(name, shape.count, sizeof(T)));
    walk_elements(*this, elements, shape);
  }

 private:
  bool is_present(Name name, uint64_t count, Presence presence);
  void* allocate_elements(Name name, uint64_t count, size_t size);
  const void* copy(uint64_t size);

  ByteReader& in_;
  Arena& arena_;
  Translator& translator_;
};

}  // namespace fp::api
