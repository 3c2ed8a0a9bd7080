// How steps are written and read, for the files that give the stored form of an API's own.
#pragma once

#include "format/field_coder.h"
#include "format/spool.h"
#include "model/common_steps.h"
#include "model/region.h"

namespace fp {

void code_hash(FieldCoder& io, Hash& hash);
void code_fields(FieldCoder& io, Region& part);
void code_fields(FieldCoder& io, Pass& part);
void code_fields(FieldCoder& io, Gap& part);
#define FP_DECLARE_FIELDS(Typed) void code_fields(FieldCoder& io, steps::Typed& step);
FP_EACH_COMMON_STEP(FP_DECLARE_FIELDS)
#undef FP_DECLARE_FIELDS

template <class Typed>
Typed read_fields(ByteView bytes, uint32_t format) {
  Typed step;
  FieldCoder io(bytes, format);
  code_fields(io, step);
  io.finish();
  return step;
}

template <class Typed>
Bytes write_fields(const Typed& step) {
  ByteWriter out;
  FieldCoder io(out);
  code_fields(io, const_cast<Typed&>(step));  // Writing changes nothing.
  return out.copy();
}

#define FP_DEFINE_STORED_FORM(Typed)                         \
  template <>                                                \
  Bytes packed(const steps::Typed& step) {                   \
    return write_fields(step);                               \
  }                                                          \
  template <>                                                \
  steps::Typed unpacked(ByteView bytes) {                    \
    return read_fields<steps::Typed>(bytes, kFormatVersion); \
  }

}  // namespace fp
