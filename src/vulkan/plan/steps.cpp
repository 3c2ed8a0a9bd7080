// The stored form of each step and part, as docs/format.md gives it. Only this file decides it, so
// the structs may change freely. A field may be appended. Nothing else here may change.
#include "vulkan/plan/steps.h"

#include "base/error.h"
#include "model/stored_form.h"
#include "vulkan/interpret/object.h"

namespace fp {

// These are in no nameless namespace, where FieldCoder could not find them.
static void code_fields(FieldCoder& io, vk::Copy& part) {
  io.u64(part.id);
  io.u8(part.kind);
  io.part(part.region);
  io.u32(part.format, part.place.call);
  io.u8(part.place.after);
  io.u32(part.owner, part.pass);
  io.u8(part.inferred, part.order_dependent, part.deferred);
}

static void code_fields(FieldCoder& io, vk::Plan& part) {
  io.parts(part.copies);
  io.parts(part.passes);
  io.parts(part.gaps);
  io.u32s(part.skipped);
}

static void code_fields(FieldCoder& io, vk::step::Slot& part) {
  vk::Descriptor& descriptor = part.descriptor;
  io.u32(part.index, descriptor.type, descriptor.layout);
  io.u64(descriptor.target, descriptor.sampler, descriptor.offset, descriptor.range);
}

static void code_fields(FieldCoder& io, vk::step::SemaphoreUse& part) {
  io.u64(part.semaphore, part.value, part.stages);
}

static void code_fields(FieldCoder& io, vk::step::Created& step) {
  io.u64(step.id);
  io.bytes(step.info);
  io.u32(step.traits);
  io.u64(step.memory, step.offset, step.size, step.address, step.opaque_address);
}

static void code_fields(FieldCoder& io, vk::step::Layouts& step) {
  io.u64(step.image);
  io.u32s(step.all);
}

static void code_fields(FieldCoder& io, vk::step::Descriptors& step) {
  io.u64(step.set);
  io.parts(step.slots);
  io.bytes(step.bytes);
}

static void code_fields(FieldCoder& io, vk::step::Contents& step) { io.part(step.plan); }

static void code_fields(FieldCoder& io, vk::step::Submission& step) {
  io.u64(step.queue);
  io.parts(step.waits);
  io.parts(step.signals);
  io.array(step.lists, [&](ObjectId& list) { io.u64(list); });
  io.bytes(step.calls);
  io.part(step.plan);
}

static void code_fields(FieldCoder& io, vk::step::QueueCall& step) {
  io.u64(step.queue);
  io.bytes(step.call);
}

static void code_fields(FieldCoder& io, vk::step::Present& step) {
  io.u64(step.queue, step.image);
  io.part(step.plan);
}

FP_EACH_VULKAN_STEP(FP_DEFINE_STORED_FORM)

vk::StepBody vk::step_body(int64_t kind, ByteView bytes) {
#define FP_CASE(Typed) \
  case steps::Typed::kind: return unpacked<steps::Typed>(bytes);
  switch (steps::known_kind(kind)) {
    FP_EACH_VULKAN_STEP(FP_CASE)
    FP_CASE(Name)
    FP_CASE(Destroyed)
    FP_CASE(Restart)
    default: bad_input("the capture is damaged: it holds a step of another API");
  }
#undef FP_CASE
}

vk::step::Created vk::created_step(const Object& object) {
  return {.id = object.id,
          .info = object.encoded,
          .traits = object.traits | (object.changes_unseen ? kMapped : 0U),
          .memory = object.place.memory ? object.place.memory->id : ObjectId::None,
          .offset = object.place.offset,
          .size = object.place.size,
          .address = object.address,
          .opaque_address = object.opaque_address};
}

}  // namespace fp
