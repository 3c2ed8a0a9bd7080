#include "d3d12/intercept/object_names.h"

#include <cstring>

#include "base/log.h"
#include "base/text.h"
#include "d3d12/intercept/known_guids.h"

namespace fp::intercept {
namespace {

// The bytes may be unaligned, and may or may not end in a null.
template <class String>
String up_to_null(const void* data, size_t size) {
  using Unit = String::value_type;
  String units(data ? size / sizeof(Unit) : 0, Unit{});
  if (!units.empty()) std::memcpy(units.data(), data, units.size() * sizeof(Unit));
  return units.c_str();
}

void note(record::Object& object, bool wide, const void* data, size_t size) noexcept {
  try {
    record::set_name(object, wide ? to_utf8(up_to_null<std::u16string>(data, size))
                                  : up_to_null<std::string>(data, size));
  } catch (const std::exception&) {
    log_line("An object's name was lost, because memory ran out.");
  }
}

}  // namespace

void note_name(record::Object& object, const WCHAR* name) noexcept {
  const size_t length = name ? std::char_traits<WCHAR>::length(name) : 0;
  note(object, true, name, length * sizeof(WCHAR));
}

void note_private_data(record::Object& object, REFGUID key, UINT size, const void* data) noexcept {
  if (key == kObjectName || key == kWideObjectName) {
    note(object, key == kWideObjectName, data, size);
  }
}

}  // namespace fp::intercept
