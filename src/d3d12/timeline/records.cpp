// The stored form of each record and part, as docs/format.md gives it. Only this file decides it,
// so the structs may change freely. A field may be appended, after io.end_of_format_1() where
// format 1 had the type. Nothing else here may change.
#include "d3d12/timeline/records.h"

#include "d3d12/api/walk.h"
#include "format/field_coder.h"
#include "format/spool.h"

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

static void code_fields(FieldCoder& io, Cut& part) {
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
  io.parts(part.cuts);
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

static void code_fields(FieldCoder& io, records::Slot& part) {
  io.u64(part.heap);
  io.u32(part.index);
  io.foreign(part.descriptor);
}

static void code_fields(FieldCoder& io, records::TileMapping& part) {
  io.u32(part.tile.subresource);
  io.u32(part.tile.z);
  io.u32(part.tile.y);
  io.u32(part.tile.x);
  io.u64(part.memory.heap);
  io.u32(part.memory.index);
}

static void code_fields(FieldCoder& io, records::List& part) {
  io.u64(part.id);
  io.bytes(part.calls);
}

static void code_fields(FieldCoder& io, records::Marker& part) {
  io.u8(part.on_queue);
  io.u32(part.metadata);
  io.bytes(part.data);
}

static void code_fields(FieldCoder& io, records::Meta& record) {
  io.bytes(record.key);
  io.bytes(record.value);
}

static void code_fields(FieldCoder& io, records::Resource& record) {
  io.part(record.info);
  io.parts(record.states);
}

static void code_fields(FieldCoder& io, records::Heap& record) {
  io.u64(record.id);
  io.foreign(record.desc);
}

static void code_fields(FieldCoder& io, records::DescriptorHeap& record) {
  io.u64(record.info.id);
  io.foreign(record.info.desc);
  io.u64(record.info.gpu_start);
  io.u32(record.info.increment);
}

static void code_fields(FieldCoder& io, records::Queue& record) {
  io.u64(record.id);
  io.u64(record.device);
  io.foreign(record.desc);
}

static void code_fields(FieldCoder& io, records::Created& record) {
  io.u64(record.id);
  io.bytes(record.call);
}

static void code_fields(FieldCoder& io, records::Shader& record) {
  code_hash(io, record.hash);
  io.bytes(record.stage);
  io.u8(record.order_dependent);
}

static void code_fields(FieldCoder& io, records::Name& record) {
  io.u64(record.id);
  io.bytes(record.name);
}

static void code_fields(FieldCoder& io, records::Destroyed& record) { io.u64(record.id); }

static void code_fields(FieldCoder&, records::Restart&) {}

static void code_fields(FieldCoder& io, records::Descriptors& record) {
  io.u64(record.device);
  io.parts(record.slots);
}

static void code_fields(FieldCoder& io, records::Contents& record) { io.part(record.plan); }

static void code_fields(FieldCoder& io, records::Submission& record) {
  io.u64(record.queue);
  io.parts(record.lists);
  io.part(record.plan);
}

static void code_fields(FieldCoder& io, records::QueueCall& record) {
  io.u64(record.queue);
  io.bytes(record.call);
}

static void code_fields(FieldCoder& io, records::Present& record) {
  io.u64(record.queue);
  io.u64(record.back_buffer);
  io.part(record.plan);
}

static void code_fields(FieldCoder& io, records::Data& record) {
  io.u8(record.checkpoint);
  io.u64(record.copy);
  code_hash(io, record.blob);
  io.bytes(record.failure);
}

static void code_fields(FieldCoder& io, records::Missed& record) { io.part(record.gap); }

static void code_fields(FieldCoder&, records::End&) {}

static void code_fields(FieldCoder& io, records::Tiles& record) {
  io.u64(record.resource);
  io.parts(record.mappings);
}

static void code_fields(FieldCoder& io, records::Snapshot& record) {
  io.u64(record.number);
  io.u64(record.frame);
  io.u64(record.submission);
  code_hash(io, record.shader);
  io.u64(record.kept);
}

static void code_fields(FieldCoder& io, records::Stall& record) {
  io.bytes(record.cause);
  io.u64(record.work);
  io.u32(record.finished);
  io.bytes(record.detail);
}

static void code_fields(FieldCoder& io, records::Exported& record) {
  io.u64(record.id);
  io.parts(record.exports.all);
  io.parts(record.exports.signatures);
}

static void code_fields(FieldCoder& io, records::Structure& record) {
  io.u64(record.device);
  io.bytes(record.build);
  io.array(record.addresses, [&](uint64_t& address) { io.u64(address); });
  io.part(record.plan);
}

static void code_fields(FieldCoder& io, records::OpenMarkers& record) {
  io.u64(record.queue);
  io.parts(record.markers);
}

template <class Record>
static Record read_record(ByteView bytes, uint32_t format) {
  Record record;
  FieldCoder io(bytes, format);
  code_fields(io, record);
  io.finish();
  return record;
}

template <class Record>
static Bytes write_record(const Record& record) {
  ByteWriter out;
  FieldCoder io(out);
  code_fields(io, api::writable(record));
  return out.copy();
}

#define FP_DEFINE(Record)                                       \
  template <>                                                   \
  Bytes packed(const records::Record& record) {                 \
    return write_record(record);                                \
  }                                                             \
  template <>                                                   \
  records::Record unpacked(ByteView bytes) {                    \
    return read_record<records::Record>(bytes, kFormatVersion); \
  }
FP_EACH_RECORD(FP_DEFINE)
#undef FP_DEFINE

records::Kind records::known_kind(int64_t kind) {
#define FP_KNOWN(Record) \
  if (kind == std::to_underlying(Kind::Record)) return Kind::Record;
  FP_EACH_RECORD(FP_KNOWN)
#undef FP_KNOWN
  bad_input("the capture holds a record of the unknown kind {}; get a newer Frameproof", kind);
}

Bytes records::upgraded(uint32_t format, Kind kind, Bytes bytes) {
  if (format == kFormatVersion) return bytes;
#define FP_UPGRADE(Record) \
  case Kind::Record: return packed(read_record<Record>(bytes, format));
  switch (kind) { FP_EACH_RECORD(FP_UPGRADE) }
#undef FP_UPGRADE
  return bytes;
}

}  // namespace fp
