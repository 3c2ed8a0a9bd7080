#include "format/field_coder.h"

#include "base/error.h"

namespace fp {

void FieldCoder::finish() const {
  if (in_.done()) return;
  bad_input(
      "a record of the capture has fields that this Frameproof does not know; get a newer one");
}

FieldCoder::Enclosing FieldCoder::begin_part() {
  if (out_) {
    out_->put(uint32_t{0});
    return {.length_at = out_->size() - sizeof(uint32_t)};
  }
  if (format_ == 1) return {};
  const ByteView fields = in_.take(in_.get<uint32_t>());
  const Enclosing enclosing{.rest = in_.rest()};
  in_ = ByteReader(fields);
  return enclosing;
}

void FieldCoder::end_part(const Enclosing& enclosing) {
  if (out_) {
    const size_t length = out_->size() - enclosing.length_at - sizeof(uint32_t);
    out_->replace(enclosing.length_at, static_cast<uint32_t>(length));
  } else if (format_ == 1) {
    past_format_1_ = false;
  } else {
    finish();
    in_ = ByteReader(enclosing.rest);
  }
}

void FieldCoder::ends_early() {
  bad_input("the data is damaged: an array ends before its last item");
}

}  // namespace fp
