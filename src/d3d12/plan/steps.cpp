// The stored form of each step and part, as docs/format.md gives it. Only this file decides it,
// so the structs may change freely. A field may be appended, after io.end_of_format_1() where
// format 1 had the type. Nothing else here may change.
#include "d3d12/plan/steps.h"

#include "base/error.h"
#include "d3d12/api/walk.h"
#include "model/stored_form.h"

namespace fp {

// These are in no nameless namespace, where FieldCoder could not find them.
static void code_wide_text(FieldCoder& io, std::u16string& units) {
  io.array(units, [&](char16_t& unit) { io.u16(unit); });
}

static void code_fields(FieldCoder& io, Layouts& part) {
  io.u32(part.now, part.next, part.access_before, part.access_after);
}

static void code_fields(FieldCoder& io, ResourceInfo& part) {
  io.u64(part.id, part.device);
  io.foreign(part.desc);
  io.foreign(part.memory);
  io.u64(part.heap, part.heap_offset, part.heap_bytes, part.address);
  io.u8(part.reserved, part.back_buffer);
  io.array(part.clear_value, [&](D3D12_CLEAR_VALUE& value) { io.foreign(value); });
  io.u32s(part.castable_formats);
}

static void code_fields(FieldCoder& io, SubresourceState& part) {
  io.u32(part.state, part.split_to);
  io.u8(part.splitting);
  io.part(part.layouts);
}

static void code_fields(FieldCoder& io, Copy& part) {
  io.u64(part.id);
  io.u8(part.kind);
  io.part(part.region);
  io.u32(part.format, part.after, part.reader, part.from, part.back, part.depth_state);
  io.u8(part.splitting, part.read_only);
  io.u32(part.pass);
  io.u8(part.inferred, part.order_dependent, part.deferred);
  io.part(part.layouts);
  io.u64(part.staging);
}

static void code_fields(FieldCoder& io, RestoredState& part) {
  io.u64(part.resource);
  io.u32(part.subresource, part.state);
  io.end_of_format_1();
  io.u8(part.splitting);
  io.u32(part.split_to);
}

static void code_fields(FieldCoder& io, Split& part) {
  io.u32(part.after, part.copy);
  io.parts(part.restored);
}

static void code_fields(FieldCoder& io, Unchanged& part) {
  io.u32(part.call);
  io.part(part.region);
}

static void code_fields(FieldCoder& io, Plan& part) {
  io.parts(part.copies);
  io.parts(part.splits);
  io.parts(part.passes);
  io.parts(part.gaps);
  io.u32s(part.unreplayable);
  io.u32s(part.addressed);
  io.parts(part.records);
  io.end_of_format_1();
  io.parts(part.unchanged);
}

static void code_fields(FieldCoder& io, RootRange& part) {
  io.u32(part.type, part.space, part.first, part.count, part.offset);
}

static void code_fields(FieldCoder& io, RootParameter& part) {
  io.u32(part.type, part.visibility);
  io.parts(part.ranges);
  io.u32(part.constant_count);
}

static void code_fields(FieldCoder& io, RootSignature& part) {
  io.parts(part.parameters);
  io.u32(part.flags);
}

static void code_fields(FieldCoder& io, Export& part) {
  code_wide_text(io, part.name);
  io.u8(part.kind);
  io.u32(part.signature);
  io.array(part.imports, [&](std::u16string& name) { code_wide_text(io, name); });
  for (uint64_t& word : part.identifier.words) io.u64(word);
  io.u32s(part.table);
}

static void code_fields(FieldCoder& io, steps::Slot& part) {
  io.u64(part.heap);
  io.u32(part.index);
  io.foreign(part.descriptor);
}

static void code_fields(FieldCoder& io, steps::TileMapping& part) {
  io.u32(part.tile.subresource, part.tile.z, part.tile.y, part.tile.x);
  io.u64(part.memory.heap);
  io.u32(part.memory.index);
}

static void code_fields(FieldCoder& io, steps::List& part) {
  io.u64(part.id);
  io.bytes(part.calls);
}

static void code_fields(FieldCoder& io, steps::Marker& part) {
  io.u8(part.on_queue);
  io.u32(part.metadata);
  io.bytes(part.data);
}

static void code_fields(FieldCoder& io, steps::Message& part) {
  io.u32(part.call, part.severity, part.number);
  io.bytes(part.text);
}

static void code_fields(FieldCoder& io, steps::Resource& step) {
  io.part(step.info);
  io.parts(step.states);
}

static void code_fields(FieldCoder& io, steps::Heap& step) {
  io.u64(step.id);
  io.foreign(step.desc);
}

static void code_fields(FieldCoder& io, steps::DescriptorHeap& step) {
  io.u64(step.info.id);
  io.foreign(step.info.desc);
  io.u64(step.info.gpu_start);
  io.u32(step.info.increment);
}

static void code_fields(FieldCoder& io, steps::Queue& step) {
  io.u64(step.id, step.device);
  io.foreign(step.desc);
}

static void code_fields(FieldCoder& io, steps::Created& step) {
  io.u64(step.id);
  io.bytes(step.call);
}

static void code_fields(FieldCoder& io, steps::Descriptors& step) {
  io.u64(step.device);
  io.parts(step.slots);
}

static void code_fields(FieldCoder& io, steps::Contents& step) { io.part(step.plan); }

static void code_fields(FieldCoder& io, steps::Submission& step) {
  io.u64(step.queue);
  io.parts(step.lists);
  io.part(step.plan);
}

static void code_fields(FieldCoder& io, steps::QueueCall& step) {
  io.u64(step.queue);
  io.bytes(step.call);
}

static void code_fields(FieldCoder& io, steps::Present& step) {
  io.u64(step.queue, step.back_buffer);
  io.part(step.plan);
}

static void code_fields(FieldCoder& io, steps::Tiles& step) {
  io.u64(step.resource);
  io.parts(step.mappings);
}

static void code_fields(FieldCoder& io, steps::Exported& step) {
  io.u64(step.id);
  io.parts(step.exports.all);
  io.parts(step.exports.signatures);
}

static void code_fields(FieldCoder& io, steps::Structure& step) {
  io.u64(step.device);
  io.bytes(step.build);
  io.array(step.addresses, [&](uint64_t& address) { io.u64(address); });
  io.part(step.plan);
}

static void code_fields(FieldCoder& io, steps::OpenMarkers& step) {
  io.u64(step.queue);
  io.parts(step.markers);
}

static void code_fields(FieldCoder& io, steps::Messages& step) { io.parts(step.all); }

FP_EACH_OWN_STEP(FP_DEFINE_STORED_FORM)

std::vector<TapedList> steps::tapes_of(const Submission& submission) {
  std::vector<TapedList> tapes;
  tapes.reserve(submission.lists.size());
  for (const List& list : submission.lists) tapes.push_back({list.calls});
  return tapes;
}

Bytes steps::upgraded(uint32_t format, Kind kind, Bytes bytes) {
  if (format == kFormatVersion) return bytes;
#define FP_UPGRADE(Typed) \
  case Kind::Typed: return packed(read_fields<Typed>(bytes, format));
  switch (kind) {
    FP_EACH_STEP(FP_UPGRADE)
    case Kind::Layouts: break;
  }
#undef FP_UPGRADE
  return bytes;
}

}  // namespace fp
