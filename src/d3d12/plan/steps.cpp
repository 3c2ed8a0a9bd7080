// The stored form of each record and part, as docs/format.md gives it. Only this file decides it,
// so the structs may change freely. A field may be appended, after io.end_of_format_1() where
// format 1 had the type. Nothing else here may change.
#include "d3d12/plan/steps.h"

#include "d3d12/api/walk.h"
#include "format/field_coder.h"
#include "format/spool.h"

#include "base/error.h"

namespace fp {

// These are in no nameless namespace, where FieldCoder could not find them.
static void code_hash(FieldCoder& io, Hash& hash) {
  io.u64(hash.high);
  io.u64(hash.low);
}

static void code_wide_text(FieldCoder& io, std::u16string& units) {
  io.array(units, [&](char16_t& unit) { io.u16(unit); });
}

static void code_fields(FieldCoder& io, Region& part) {
  io.u64(part.resource);
  io.u32(part.subresource);
  io.u64(part.first);
  io.u64(part.count);
}

static void code_fields(FieldCoder& io, Layouts& part) {
  io.u32(part.now);
  io.u32(part.next);
  io.u32(part.access_before);
  io.u32(part.access_after);
}

static void code_fields(FieldCoder& io, ResourceInfo& part) {
  io.u64(part.id);
  io.u64(part.device);
  io.foreign(part.desc);
  io.foreign(part.memory);
  io.u64(part.heap);
  io.u64(part.heap_offset);
  io.u64(part.heap_bytes);
  io.u64(part.address);
  io.u8(part.reserved);
  io.u8(part.back_buffer);
  io.array(part.clear_value, [&](D3D12_CLEAR_VALUE& value) { io.foreign(value); });
  io.u32s(part.castable_formats);
}

static void code_fields(FieldCoder& io, SubresourceState& part) {
  io.u32(part.state);
  io.u32(part.split_to);
  io.u8(part.splitting);
  io.part(part.layouts);
}

static void code_fields(FieldCoder& io, Copy& part) {
  io.u64(part.id);
  io.u8(part.kind);
  io.part(part.region);
  io.u32(part.format);
  io.u32(part.after);
  io.u32(part.reader);
  io.u32(part.from);
  io.u32(part.back);
  io.u32(part.depth_state);
  io.u8(part.splitting);
  io.u8(part.read_only);
  io.u32(part.pass);
  io.u8(part.inferred);
  io.u8(part.order_dependent);
  io.u8(part.deferred);
  io.part(part.layouts);
  io.u64(part.staging);
}

static void code_fields(FieldCoder& io, RestoredState& part) {
  io.u64(part.resource);
  io.u32(part.subresource);
  io.u32(part.state);
}

static void code_fields(FieldCoder& io, Split& part) {
  io.u32(part.after);
  io.u32(part.copy);
  io.parts(part.restored);
}

static void code_fields(FieldCoder& io, Pass& part) {
  io.u32(part.first);
  io.u32(part.last);
  io.u32(part.draws);
}

static void code_fields(FieldCoder& io, Gap& part) {
  io.u8(part.kind);
  io.u32(part.call);
  io.u64(part.resource);
  io.bytes(part.reason);
}

static void code_fields(FieldCoder& io, Plan& part) {
  io.parts(part.copies);
  io.parts(part.splits);
  io.parts(part.passes);
  io.parts(part.gaps);
  io.u32s(part.unreplayable);
  io.u32s(part.addressed);
  io.parts(part.records);
}

static void code_fields(FieldCoder& io, RootRange& part) {
  io.u32(part.type);
  io.u32(part.space);
  io.u32(part.first);
  io.u32(part.count);
  io.u32(part.offset);
}

static void code_fields(FieldCoder& io, RootParameter& part) {
  io.u32(part.type);
  io.u32(part.visibility);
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
  io.u32(part.tile.subresource);
  io.u32(part.tile.z);
  io.u32(part.tile.y);
  io.u32(part.tile.x);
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

static void code_fields(FieldCoder& io, steps::Meta& record) {
  io.bytes(record.key);
  io.bytes(record.value);
}

static void code_fields(FieldCoder& io, steps::Resource& record) {
  io.part(record.info);
  io.parts(record.states);
}

static void code_fields(FieldCoder& io, steps::Heap& record) {
  io.u64(record.id);
  io.foreign(record.desc);
}

static void code_fields(FieldCoder& io, steps::DescriptorHeap& record) {
  io.u64(record.info.id);
  io.foreign(record.info.desc);
  io.u64(record.info.gpu_start);
  io.u32(record.info.increment);
}

static void code_fields(FieldCoder& io, steps::Queue& record) {
  io.u64(record.id);
  io.u64(record.device);
  io.foreign(record.desc);
}

static void code_fields(FieldCoder& io, steps::Created& record) {
  io.u64(record.id);
  io.bytes(record.call);
}

static void code_fields(FieldCoder& io, steps::Shader& record) {
  code_hash(io, record.hash);
  io.bytes(record.stage);
  io.u8(record.order_dependent);
}

static void code_fields(FieldCoder& io, steps::Name& record) {
  io.u64(record.id);
  io.bytes(record.name);
}

static void code_fields(FieldCoder& io, steps::Destroyed& record) { io.u64(record.id); }

static void code_fields(FieldCoder&, steps::Restart&) {}

static void code_fields(FieldCoder& io, steps::Descriptors& record) {
  io.u64(record.device);
  io.parts(record.slots);
}

static void code_fields(FieldCoder& io, steps::Contents& record) { io.part(record.plan); }

static void code_fields(FieldCoder& io, steps::Submission& record) {
  io.u64(record.queue);
  io.parts(record.lists);
  io.part(record.plan);
}

static void code_fields(FieldCoder& io, steps::QueueCall& record) {
  io.u64(record.queue);
  io.bytes(record.call);
}

static void code_fields(FieldCoder& io, steps::Present& record) {
  io.u64(record.queue);
  io.u64(record.back_buffer);
  io.part(record.plan);
}

static void code_fields(FieldCoder& io, steps::Data& record) {
  io.u8(record.checkpoint);
  io.u64(record.copy);
  code_hash(io, record.blob);
  io.bytes(record.failure);
}

static void code_fields(FieldCoder& io, steps::Missed& record) { io.part(record.gap); }

static void code_fields(FieldCoder&, steps::End&) {}

static void code_fields(FieldCoder& io, steps::Tiles& record) {
  io.u64(record.resource);
  io.parts(record.mappings);
}

static void code_fields(FieldCoder& io, steps::Snapshot& record) {
  io.u64(record.number);
  io.u64(record.frame);
  io.u64(record.submission);
  code_hash(io, record.shader);
  io.u64(record.kept);
}

static void code_fields(FieldCoder& io, steps::Stall& record) {
  io.bytes(record.cause);
  io.u64(record.work);
  io.u32(record.finished);
  io.bytes(record.detail);
}

static void code_fields(FieldCoder& io, steps::Exported& record) {
  io.u64(record.id);
  io.parts(record.exports.all);
  io.parts(record.exports.signatures);
}

static void code_fields(FieldCoder& io, steps::Structure& record) {
  io.u64(record.device);
  io.bytes(record.build);
  io.array(record.addresses, [&](uint64_t& address) { io.u64(address); });
  io.part(record.plan);
}

static void code_fields(FieldCoder& io, steps::OpenMarkers& record) {
  io.u64(record.queue);
  io.parts(record.markers);
}

template <class Typed>
static Typed read_record(ByteView bytes, uint32_t format) {
  Typed record;
  FieldCoder io(bytes, format);
  code_fields(io, record);
  io.finish();
  return record;
}

template <class Typed>
static Bytes write_record(const Typed& record) {
  ByteWriter out;
  FieldCoder io(out);
  code_fields(io, api::writable(record));
  return out.copy();
}

#define FP_DEFINE(Typed)                                     \
  template <>                                                \
  Bytes packed(const steps::Typed& record) {                 \
    return write_record(record);                             \
  }                                                          \
  template <>                                                \
  steps::Typed unpacked(ByteView bytes) {                    \
    return read_record<steps::Typed>(bytes, kFormatVersion); \
  }
FP_EACH_STEP(FP_DEFINE)
#undef FP_DEFINE

std::vector<TapedList> steps::tapes_of(const Submission& submission) {
  std::vector<TapedList> tapes;
  tapes.reserve(submission.lists.size());
  for (const List& list : submission.lists) tapes.push_back({list.calls});
  return tapes;
}

steps::Kind steps::known_kind(int64_t kind) {
#define FP_KNOWN(Typed) \
  if (kind == std::to_underlying(Kind::Typed)) return Kind::Typed;
  FP_EACH_STEP(FP_KNOWN)
#undef FP_KNOWN
  bad_input("the capture holds a record of the unknown kind {}; get a newer Frameproof", kind);
}

Bytes steps::upgraded(uint32_t format, Kind kind, Bytes bytes) {
  if (format == kFormatVersion) return bytes;
#define FP_UPGRADE(Typed) \
  case Kind::Typed: return packed(read_record<Typed>(bytes, format));
  switch (kind) { FP_EACH_STEP(FP_UPGRADE) }
#undef FP_UPGRADE
  return bytes;
}

}  // namespace fp
