#include "d3d12/shader/signature.h"

#include "base/error.h"
#include "d3d12/shader/reflection_model.h"
#include "format/setting_values.h"

namespace fp {
namespace {

// Later forms of a signature put a stream before each element, and a precision after it.
struct SignatureForm {
  std::string_view tag;
  bool has_stream = false;
  bool has_precision = false;
};

SignatureElement read_element(ByteView part, const SignatureForm& form, ByteReader& in) {
  // In the order of D3D_REGISTER_COMPONENT_TYPE, whose first is unknown.
  static constexpr std::array kScalars = {"float",   "uint", "int",      "float",   "uint16_t",
                                          "int16_t", "half", "uint64_t", "int64_t", "double"};
  SignatureElement element;
  if (form.has_stream) element.stream = in.get<uint32_t>();
  element.semantic = name_at(part, in.get<uint32_t>());
  element.index = in.get<uint32_t>();
  element.system_value = in.get<uint32_t>();
  const auto scalar = in.get<uint32_t>();
  element.scalar = kScalars[scalar < kScalars.size() ? scalar : 0];
  if (const auto place = in.get<uint32_t>(); place != UINT32_MAX) element.register_number = place;
  element.mask = in.get<uint32_t>() & 0xfU;
  if (form.has_precision) in.take(kWord);
  return element;
}

std::vector<SignatureElement> read_signature(const Container& shader,
                                             std::initializer_list<SignatureForm> forms) {
  std::vector<SignatureElement> elements;
  for (const SignatureForm& form : forms) {
    const std::optional<ByteView> part = shader.part(form.tag);
    if (!part) continue;
    ByteReader header(*part);
    const auto count = header.get<uint32_t>();
    if (count > kMostMembers) bad_input("a signature has more than {} elements", kMostMembers);
    ByteReader in = reader_at(*part, header.get<uint32_t>());
    for (uint32_t i = 0; i < count; ++i) elements.push_back(read_element(*part, form, in));
  }
  return elements;
}

}  // namespace

bool SignatureElement::is(std::string_view name) const {
  return lower_case(semantic) == lower_case(name);
}

std::vector<SignatureElement> inputs_of(const Container& shader) {
  return read_signature(
      shader, {{.tag = "ISGN"}, {.tag = "ISG1", .has_stream = true, .has_precision = true}});
}

std::vector<SignatureElement> patch_constants_of(const Container& shader) {
  return read_signature(
      shader, {{.tag = "PCSG"}, {.tag = "PSG1", .has_stream = true, .has_precision = true}});
}

std::vector<SignatureElement> outputs_of(const Container& shader) {
  return read_signature(shader, {{.tag = "OSGN"},
                                 {.tag = "OSG5", .has_stream = true},
                                 {.tag = "OSG1", .has_stream = true, .has_precision = true}});
}

}  // namespace fp
