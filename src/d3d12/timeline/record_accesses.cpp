#include "d3d12/timeline/record_accesses.h"

#include "d3d12/api/calls.h"

namespace fp {
namespace {

void add_commands(const CommandSignatureInfo& signature, const CallRecords& records,
                  Bindings bindings, BoundAccesses& bound, Accesses& out) {
  const auto add = [&](ByteView command) {
    bindings.apply(signature, command);
    signature.draws ? bound.add_draw(bindings, out) : bound.add_dispatch(bindings, out);
  };
  add({});
  for (uint64_t i = 0; i < records.commands && !signature.traces; ++i) {
    const ByteView all = records.blocks[records.arguments[0]].bytes;
    add(all.subspan(std::min<uint64_t>(i * signature.stride, all.size())));
  }
}

}  // namespace

size_t add_record_accesses(const api::Call& call, const CallRecords& records,
                           const Bindings& bindings, BoundAccesses& bound, Accesses& out) {
  Objects& objects = out.objects();
  if (const auto* indirect = call.as<api::list::ExecuteIndirect>()) {
    add_commands(*objects.command_signature(api::id_of(indirect->pCommandSignature)), records,
                 bindings, bound, out);
  } else if (api::command_kind(call.id) == api::CommandKind::Dispatch) {
    bound.add_dispatch(bindings, out);
  }
  for (const LocalArguments& local : records.locals)
    bound.add_arguments(bindings, *local.signature, local.arguments, out);
  for (const auto [first, end] : records.data)
    out.add_address(first, end - first, {.certainty = Certainty::Indexed});

  size_t lost = 0;
  for (const Block& block : records.blocks) {
    out.add_address(block.address, block.bytes.size(), {.certainty = Certainty::Indexed});
    for (const Field& field : block.fields) {
      if (field.kind != Field::Kind::Address && field.kind != Field::Kind::Structure) continue;
      const uint64_t address = block.word_at(field.offset);
      lost += address != 0 && !objects.locate(address);
      if (field.kind == Field::Kind::Structure)
        out.add_structure(address, {.certainty = Certainty::Indexed});
    }
  }
  return lost;
}

}  // namespace fp
