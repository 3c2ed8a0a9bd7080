#include "d3d12/probe/mesh_shader_patch.h"

#include "base/error.h"
#include "d3d12/edit/dxil_body.h"
#include "d3d12/rewrite/container_writer.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/dxil_codes.h"
#include "d3d12/shader/read_module.h"

namespace fp::probe {
namespace {

using edit::DxilBody;
using edit::DxilModule;

// The numbers of DXIL's specification.
enum Operation : uint8_t {
  kLeast = 40,
  kCreateHandle = 57,
  kAtomic = 78,
  kBarrier = 80,
  kGroupId = 94,
  kThreadInGroup = 96,
  kRawStore = 140,
  kAnnotateHandle = 216,
  kHandleFromBinding = 217,
};
enum EntryOperand : uint8_t { kSignatures = 2, kResources = 3, kProperties = 4 };
enum ElementOperand : uint8_t { kSemantic = 3, kFirstRow = 8, kFirstColumn = 9 };
enum Signature : uint8_t { kVertexOutputs = 1, kPrimitiveOutputs = 2 };
constexpr uint64_t kUavClass = 1, kRawBuffer = 11;

// Validators before 1.8 want that of a mesh shader with a UAV, and later ones refuse it.
bool declares_uavs_at_every_stage(const edit::DxilModule& module) {
  const auto version = module.operands(module.named("dx.valver"));
  return version.size() == 2 && module.integer_in(version[0]) == 1 &&
         module.integer_in(version[1]) < 8;
}

class MeshPatcher {
 public:
  using Value = DxilModule::Value;
  using Metadata = DxilModule::Metadata;

  MeshPatcher(ByteView program, MeshLogLayout& layout)
      : module_(program),
        body_(module_),
        layout_(layout),
        entry_(module_.operands(module_.named("dx.entryPoints"))),
        word_(module_.integer_type(32)),
        nothing_(module_.type(dxil::VoidType)),
        handle_type_(module_.struct_type(
            "dx.types.Handle", {module_.type(dxil::PointerType, {module_.integer_type(8), 0})})) {
    if (entry_.size() <= kProperties) bad_input("it has no entry point");
  }

  edit::BitcodeNode run(bool annotates_handles) {
    change_properties();
    const uint64_t range = declare_buffer();
    module_.set_named("dx.entryPoints", module_.node(entry_));
    body_.rewrite([&] { take_slot(annotates_handles ? annotated_handle() : plain_handle(range)); },
                  std::bind_front(&MeshPatcher::log, this));
    return module_.finish();
  }

 private:
  Value number(uint64_t value, uint64_t bits = 32) { return module_.integer(value, bits); }
  Metadata note(uint64_t value, uint64_t bits = 32) { return module_.wrap(number(value, bits)); }

  void change_properties() {
    constexpr uint64_t kFlagsTag = 0, kMeshTag = 9, kLines = 1;
    constexpr uint64_t kRawBuffers = 0x10, kUavsAtEveryStage = 0x10000;
    uint64_t flags = kRawBuffers | (declares_uavs_at_every_stage(module_) ? kUavsAtEveryStage : 0);
    std::vector<Metadata> properties{note(kFlagsTag), 0};
    const std::vector<Metadata> own = module_.operands(entry_[kProperties]);
    for (size_t i = 0; i + 1 < own.size(); i += 2) {
      const uint64_t tag = module_.integer_in(own[i]);
      if (tag == kFlagsTag) {
        flags |= module_.integer_in(own[i + 1]);
        continue;
      }
      properties.insert(properties.end(), {own[i], own[i + 1]});
      if (tag != kMeshTag) continue;
      const std::vector<Metadata> mesh = module_.operands(own[i + 1]);
      constexpr uint64_t kMostOutputs = 256;
      layout_.most_vertices = std::min(module_.integer_in(field_at(mesh, 1)), kMostOutputs);
      layout_.most_primitives = std::min(module_.integer_in(field_at(mesh, 2)), kMostOutputs);
      layout_.corners = module_.integer_in(field_at(mesh, 3)) == kLines ? 2 : 3;
    }
    if (layout_.corners == 0 || layout_.stride == 0) bad_input("it declares no outputs");
    properties[1] = note(flags, 64);
    entry_[kProperties] = module_.node(properties);
  }

  // Gives its number among the UAVs.
  uint64_t declare_buffer() {
    std::vector<Metadata> classes = module_.operands(entry_[kResources]);
    classes.resize(4);
    std::vector<Metadata> uavs = module_.operands(classes[kUavClass]);
    const auto pointer = module_.type(
        dxil::PointerType, {module_.struct_type("struct.RWByteAddressBuffer", {word_}), 0});
    const Metadata no = note(0, 1);
    uavs.push_back(
        module_.node({note(uavs.size()), module_.wrap(module_.constant(pointer, dxil::Undefined)),
                      module_.string(""), note(MeshShaderLog::kSpace), /*register=*/note(0),
                      /*count=*/note(1), note(kRawBuffer), no, no, no, 0}));
    classes[kUavClass] = module_.node(uavs);
    entry_[kResources] = module_.node(classes);
    module_.set_named("dx.resources", entry_[kResources]);
    return uavs.size() - 1;
  }

  Value call(const char* name, Operation operation, DxilModule::Type result,
             std::initializer_list<std::pair<DxilModule::Type, Value>> arguments) {
    std::vector<DxilModule::Type> signature{result, word_};
    std::vector<Value> values{number(operation)};
    for (const auto& [type, value] : arguments) {
      signature.push_back(type);
      values.push_back(value);
    }
    return body_.call(module_.function(text("dx.op.{}", name), signature), values);
  }

  Value plain_handle(uint64_t range) {
    return call("createHandle", kCreateHandle, handle_type_,
                {{module_.integer_type(8), number(kUavClass, 8)},
                 {word_, number(range)},
                 {word_, number(0)},
                 {module_.integer_type(1), number(0, 1)}});
  }

  Value annotated_handle() {
    constexpr uint64_t kIsUav = 0x1000;
    const auto binding =
        module_.struct_type("dx.types.ResBind", {word_, word_, word_, module_.integer_type(8)});
    const auto kind = module_.struct_type("dx.types.ResourceProperties", {word_, word_});
    const Value bound = module_.constant(
        binding, dxil::Aggregate,
        {number(0), number(0), number(MeshShaderLog::kSpace), number(kUavClass, 8)});
    const Value raw =
        module_.constant(kind, dxil::Aggregate, {number(kRawBuffer | kIsUav), number(0)});
    const Value handle =
        call("createHandleFromBinding", kHandleFromBinding, handle_type_,
             {{binding, bound}, {word_, number(0)}, {module_.integer_type(1), number(0, 1)}});
    return call("annotateHandle", kAnnotateHandle, handle_type_,
                {{handle_type_, handle}, {kind, raw}});
  }

  Value arithmetic(uint64_t code, Value a, Value b) {
    return body_.add(dxil::BinaryOperation, {DxilBody::operand(a), DxilBody::operand(b), code});
  }
  Value plus(Value a, Value b) { return arithmetic(0, a, b); }
  Value minus(Value a, Value b) { return arithmetic(1, a, b); }
  Value times(Value a, uint64_t factor) { return arithmetic(2, a, number(factor)); }
  Value least(Value a, Value b) {
    return call("binary.i32", kLeast, word_, {{word_, a}, {word_, b}});
  }

  Value atomic_add(uint64_t offset, Value addend) {
    const Value unused = module_.constant(word_, dxil::Undefined);
    return call("atomicBinOp.i32", kAtomic, word_,
                {{handle_type_, handle_},
                 {word_, number(0)},
                 {word_, number(offset)},
                 {word_, unused},
                 {word_, unused},
                 {word_, addend}});
  }

  void store(Value offset, uint64_t further, Value value) {
    const Value unused = module_.constant(word_, dxil::Undefined);
    call("rawBufferStore.i32", kRawStore, nothing_,
         {{handle_type_, handle_},
          {word_, plus(offset, number(further))},
          {word_, unused},
          {word_, value},
          {word_, unused},
          {word_, unused},
          {word_, unused},
          {module_.integer_type(8), number(1, 8)},
          {word_, number(kWord)}});
  }

  // With no branch: every thread draws a ticket, but only the first adds one and keeps it.
  void take_slot(Value handle) {
    constexpr uint64_t kWordAligned = 3, kSyncGroup = 9;
    handle_ = handle;
    const auto pair = module_.type(dxil::ArrayType, {2, word_});
    const Value shared = module_.group_shared(pair);
    const auto cell = [&](Value index) {
      return DxilBody::operand(body_.add(dxil::ElementPointer,
                                         {/*in bounds=*/1, pair, DxilBody::operand(shared),
                                          DxilBody::operand(number(0)), DxilBody::operand(index)}));
    };
    const Value is_later =
        least(call("flattenedThreadIdInGroup.i32", kThreadInGroup, word_, {}), number(1));
    const Value drawn = atomic_add(0, minus(number(1), is_later));
    body_.add(dxil::Store, {cell(is_later), DxilBody::operand(drawn), kWordAligned, 0},
              /*has_result=*/false);
    call("barrier", kBarrier, nothing_, {{word_, number(kSyncGroup)}});
    const Value ticket = body_.add(dxil::Load, {cell(number(0)), word_, kWordAligned, 0});
    const Value kept = least(ticket, atomic_add(kWord, number(0)));
    slot_ = plus(times(kept, layout_.slot_bytes()), number(MeshLogLayout::kFirstSlot));
    for (uint64_t axis = 0; axis < 3; ++axis)
      store(slot_, offsetof(MeshLogLayout::Head, group) + axis * kWord,
            call("groupId.i32", kGroupId, word_, {{word_, number(axis)}}));
  }

  Value as_word(Value value, DxilModule::Type type) {
    enum Cast : uint8_t { kZeroExtend = 1, kWiden = 8, kSameBits = 11 };
    const auto cast = [&](DxilModule::Type to, Cast how) {
      return value = body_.add(dxil::Cast, {DxilBody::operand(value), to, how});
    };
    const uint64_t code = module_.type_at(type).id;
    if (code == dxil::HalfType) cast(module_.type(dxil::FloatType), kWiden);
    return type == word_ ? value : cast(word_, code == dxil::IntegerType ? kZeroExtend : kSameBits);
  }

  uint64_t element_field(Signature signature, Value id, ElementOperand field) {
    const std::vector<Metadata> all =
        module_.operands(field_at(module_.operands(entry_[kSignatures]), signature));
    return module_.integer_in(
        field_at(module_.operands(field_at(all, body_.integer_at(id).value_or(0))), field));
  }

  Value primitive_at(Value index) {
    return plus(slot_, times(least(index, number(layout_.most_primitives - 1)),
                             sizeof(MeshLogLayout::Primitive)));
  }

  // The arguments of the two stores are an element, a row, a column, the value and its owner.
  void log(const DxilBody::Call& made) {
    constexpr uint64_t kCullSemantic = 30;
    const auto argument = [&](size_t index) { return field_at(made.arguments, index); };
    const std::string& name = made.callee.name;
    if (name == "dx.op.setMeshOutputCounts") {
      store(slot_, offsetof(MeshLogLayout::Head, vertices), argument(1));
      store(slot_, offsetof(MeshLogLayout::Head, primitives), argument(2));
    } else if (name == "dx.op.emitIndices") {
      const Value place = primitive_at(argument(1));
      for (uint32_t corner = 0; corner < layout_.corners; ++corner)
        store(place, layout_.primitives_at() + corner * kWord, argument(2 + corner));
    } else if (name.starts_with("dx.op.storeVertexOutput")) {
      const Value vertex =
          times(least(argument(5), number(layout_.most_vertices - 1)), layout_.stride);
      const Value row =
          least(plus(argument(2), number(element_field(kVertexOutputs, argument(1), kFirstRow))),
                number(layout_.stride / MeshLogLayout::kRegisterBytes - 1));
      const uint64_t column = element_field(kVertexOutputs, argument(1), kFirstColumn) +
                              body_.integer_at(argument(3)).value_or(0);
      store(plus(plus(slot_, vertex), times(row, MeshLogLayout::kRegisterBytes)),
            sizeof(MeshLogLayout::Head) + column % 4 * kWord,
            as_word(argument(4), field_at(made.callee.signature, 5)));
    } else if (name.starts_with("dx.op.storePrimitiveOutput") &&
               element_field(kPrimitiveOutputs, argument(1), kSemantic) == kCullSemantic) {
      store(primitive_at(argument(5)),
            layout_.primitives_at() + offsetof(MeshLogLayout::Primitive, culled),
            as_word(argument(4), field_at(made.callee.signature, 5)));
    }
  }

  DxilModule module_;
  DxilBody body_;
  MeshLogLayout& layout_;
  std::vector<Metadata> entry_;
  DxilModule::Type word_, nothing_, handle_type_;
  Value handle_ = 0;
  Value slot_ = 0;  // The offset of the group's.
};

// The part by which a runtime holds a shader to the root signature. Its UAVs come last.
Bytes with_log_binding(ByteView validation) {
  constexpr uint32_t kRawUav = 7, kFactsWithLongRecords = 48;
  ByteReader in(validation);
  ByteWriter out;
  const auto facts = in.get<uint32_t>();
  out.put(facts);
  // These two words count the group's memory, where the ticket takes two more.
  constexpr std::array<uint32_t, 2> kGroupMemoryWords{0, 13};
  for (uint32_t word = 0; word < facts / kWord; ++word)
    out.put<uint32_t>(in.get<uint32_t>() +
                      (std::ranges::contains(kGroupMemoryWords, word) ? 2 * kWord : 0));
  const auto count = in.get<uint32_t>();
  const uint32_t stride =
      count > 0 ? in.get<uint32_t>() : (facts >= kFactsWithLongRecords ? 6 : 4) * kWord;
  out.put(count + 1);
  out.put(stride);
  out.put_bytes(in.take(uint64_t{count} * stride));
  std::vector<uint32_t> record{kRawUav, MeshShaderLog::kSpace, 0, 0, kRawBuffer};
  record.resize(std::min<size_t>(stride, validation.size()) / kWord);
  out.put_bytes(edit::bytes_of_words(record));
  out.put_bytes(in.rest());
  return out.copy();
}

}  // namespace

Bytes logging_mesh_shader(const Container& shader, MeshLogLayout& layout) {
  const auto program = shader.part("DXIL"), validation = shader.part("PSV0"),
             features = shader.part("SFI0");
  if (!program || !validation || !features) bad_input("its container lacks a part");
  const Bytes code =
      edit::with_module(*program, MeshPatcher(*program, layout).run(dxil_model(shader) >= "6_6"));
  const uint64_t flags = ByteReader(*features).get<uint64_t>() |
                         (declares_uavs_at_every_stage(edit::DxilModule(*program))
                              ? D3D_SHADER_FEATURE_UAVS_AT_EVERY_STAGE
                              : 0);
  return edit::with_parts(shader, {{"DXIL", code},
                                   {"PSV0", with_log_binding(*validation)},
                                   {"SFI0", view_bytes(&flags, sizeof flags)}});
}

}  // namespace fp::probe
