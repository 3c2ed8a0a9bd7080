// The stored form of the common steps and parts, as docs/format.md gives it. A field may be
// appended, after io.end_of_format_1() where format 1 had the type. Nothing else here may change.
#include "model/stored_form.h"

#include "base/error.h"

namespace fp {

void code_hash(FieldCoder& io, Hash& hash) { io.u64(hash.high, hash.low); }

void code_fields(FieldCoder& io, Region& part) {
  io.u64(part.resource);
  io.u32(part.subresource);
  io.u64(part.first, part.count);
}

void code_fields(FieldCoder& io, Pass& part) { io.u32(part.first, part.last, part.draws); }

void code_fields(FieldCoder& io, Gap& part) {
  io.u8(part.kind);
  io.u32(part.call);
  io.u64(part.resource);
  io.bytes(part.reason);
}

void code_fields(FieldCoder& io, steps::Meta& step) {
  io.bytes(step.key);
  io.bytes(step.value);
}

void code_fields(FieldCoder& io, steps::Shader& step) {
  code_hash(io, step.hash);
  io.bytes(step.stage);
  io.u8(step.order_dependent);
}

void code_fields(FieldCoder& io, steps::Name& step) {
  io.u64(step.id);
  io.bytes(step.name);
}

void code_fields(FieldCoder& io, steps::Destroyed& step) { io.u64(step.id); }

void code_fields(FieldCoder&, steps::Restart&) {}

void code_fields(FieldCoder& io, steps::Data& step) {
  io.u8(step.checkpoint);
  io.u64(step.copy);
  code_hash(io, step.blob);
  io.bytes(step.failure);
}

void code_fields(FieldCoder& io, steps::Missed& step) { io.part(step.gap); }

void code_fields(FieldCoder& io, steps::Snapshot& step) {
  io.u64(step.number, step.frame, step.submission);
  code_hash(io, step.shader);
  io.u64(step.kept);
}

void code_fields(FieldCoder& io, steps::Stall& step) {
  io.bytes(step.cause);
  io.u64(step.work);
  io.u32(step.finished);
  io.bytes(step.detail);
}

void code_fields(FieldCoder&, steps::End&) {}

void code_fields(FieldCoder& io, steps::Timed& step) { io.u64(step.snapshot, step.nanoseconds); }

FP_EACH_COMMON_STEP(FP_DEFINE_STORED_FORM)

}  // namespace fp
