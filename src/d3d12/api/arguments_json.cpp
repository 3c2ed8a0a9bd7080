#include <array>

#include "base/text.h"
#include "d3d12/api/irregular_walks.h"
#include "format/json_writer.h"

namespace fp::api {
namespace {

// Puts the digits of a shader's hash where its bytecode would be.
class ShaderNamer : public Translator {
 public:
  explicit ShaderNamer(Arena& arena) : arena_(arena) {}

  ByteView shader(Hash hash) override {
    const std::string digits = to_hex(hash);
    void* const kept = arena_.allocate(digits.size());
    digits.copy(static_cast<char*>(kept), digits.size());
    return view_bytes(kept, digits.size());
  }

 private:
  Arena& arena_;
};

class Printer : public Visitor {
 public:
  void open_struct(Name name) { json_.key(name).open('{'); }
  void close_struct() { json_.close('}'); }
  void open_array(Name name) { json_.key(name).open('['); }
  void close_array() { json_.close(']'); }

  template <class T>
  void scalar(Name name, const T& value) {
    if constexpr (std::is_enum_v<T>) {
      print_enum(name, enum_names(std::type_identity<T>{}), number(value));
    } else {
      json_.key(name).literal(std::to_string(value));
    }
  }
  void scalar(Name name, float value) { json_.key(name).real(value); }
  void scalar(Name name, bool value) { json_.key(name).literal(value ? "true" : "false"); }
  void scalar(Name name, ObjectId id) {
    id == ObjectId::None ? print_null(name) : scalar(name, number(id));
  }

  void index(Name name, uint32_t index, Index) { scalar(name, index); }
  void index(Name name, DescriptorKind kind, Index) {
    static constexpr std::array kKinds = {"unwritten", "cbv", "srv",     "uav",
                                          "rtv",       "dsv", "sampler", "feedback"};
    json_.key(name).string(kKinds.at(number(kind)));
  }

  // A string, because many readers of JSON round numbers past 2^53.
  void run_value(Name name, uint64_t value, RunValue) {
    json_.key(name).string(fp::text("{:#x}", value));
  }

  void object(Name name, const void* object) { scalar(name, id_of(object)); }

  void text(Name name, LPCSTR text) { text ? json_.key(name).string(text) : print_null(name); }
  void text(Name name, LPCWSTR text) {
    if (!text) return print_null(name);
    const std::basic_string_view units(text);
    json_.key(name).string(to_utf8(std::u16string(units.begin(), units.end())));
  }

  void shader(Name name, const D3D12_SHADER_BYTECODE& named) {
    if (!named.pShaderBytecode) return print_null(name);
    json_.key(name).string({static_cast<const char*>(named.pShaderBytecode), named.BytecodeLength});
  }

  void blob(Name name, const void* bytes, Blob shape) {
    if (!bytes) return print_null(name);
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::string hex;
    for (const uint8_t byte : view_bytes(bytes, shape.size)) {
      hex += kDigits[byte / 16];
      hex += kDigits[byte % 16];
    }
    json_.key(name).string(hex);
  }

  template <class T, class Element>
  void pointer(Name name, const T* elements, Pointer<Element> shape) {
    if (!elements) return print_null(name);
    if (!shape.is_array) return walk(*this, name, writable(*elements), shape.element);
    open_array(name);
    walk_elements(*this, elements, shape);
    close_array();
  }

  std::string take() { return json_.take(); }

 private:
  void print_null(Name name) { json_.key(name).literal("null"); }
  void print_enum(Name name, const EnumNames& names, uint32_t value) {
    json_.key(name).string(enum_text(names, value));
  }

  JsonWriter json_;
};

}  // namespace

std::string arguments_json(ByteView encoded) {
  ByteReader in(encoded);
  Arena arena;
  ShaderNamer namer(arena);
  const Call call = decode(in, arena, namer);
  Printer printer;
  with_call_type(call.id, [&]<class T>() {
    walk(printer, nullptr, writable(*static_cast<const T*>(call.arguments)));
  });
  return printer.take();
}

}  // namespace fp::api
