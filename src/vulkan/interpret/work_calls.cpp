// Draws and dispatches.
#include "vulkan/interpret/meanings.h"

namespace fp::vk::call {
namespace {

using Form = Indirect::Form;

constexpr uint32_t size_of_record(Form form) {
  switch (form) {
    case Form::Draw: return sizeof(VkDrawIndirectCommand);
    case Form::IndexedDraw: return sizeof(VkDrawIndexedIndirectCommand);
    case Form::Groups: return sizeof(VkDispatchIndirectCommand);
    case Form::ByteCount: break;
  }
  return sizeof(uint32_t);
}

DrawCounts counts_of_draw(const auto& draw) {
  return {.vertices = draw.vertexCount,
          .instances = draw.instanceCount,
          .first_vertex = draw.firstVertex,
          .first_instance = draw.firstInstance};
}

DrawCounts counts_of_indexed(const auto& draw) {
  return {.vertices = draw.indexCount,
          .instances = draw.instanceCount,
          .first_vertex = draw.vertexOffset,
          .first_index = draw.firstIndex,
          .first_instance = draw.firstInstance};
}

DrawCounts counts_of_groups(const auto& call) {
  return {.x = call.groupCountX, .y = call.groupCountY, .z = call.groupCountZ};
}

void draws(Action& action, Form form) {
  action.kind = ActionKind::Draw;
  action.indexed = form == Form::IndexedDraw;
  action.has_vertices = form != Form::Groups;
}

Indirect& reads_records(Action& action, Form form, VkBuffer buffer, uint64_t offset, uint32_t most,
                        uint32_t stride) {
  const uint64_t size = most == 0 ? 0 : uint64_t{most - 1} * stride + size_of_record(form);
  const Access records = buffer_access(object_of(buffer), offset, size, Role::Arguments);
  add_named(action, records);
  return action.indirect.emplace(form, records, most, stride);
}

void draws_records(Action& action, Form form, const auto& call) {
  draws(action, form);
  reads_records(action, form, call.buffer, call.offset, call.drawCount, call.stride);
}

void draws_counted_records(Action& action, Form form, const auto& call) {
  draws(action, form);
  Indirect& indirect =
      reads_records(action, form, call.buffer, call.offset, call.maxDrawCount, call.stride);
  indirect.count =
      buffer_access(object_of(call.countBuffer), call.countBufferOffset, kWord, Role::Arguments);
  add_named(action, indirect.count);
}

template <class Record>
Record record_in(ByteView bytes) {
  Record record;
  std::memcpy(&record, bytes.data(), sizeof record);
  return record;
}

}  // namespace

FP_MEANING(CmdDraw) {
  draws(action, Form::Draw);
  action.counts = counts_of_draw(call);
}

FP_MEANING(CmdDrawIndexed) {
  draws(action, Form::IndexedDraw);
  action.counts = counts_of_indexed(call);
}

FP_MEANING(CmdDrawMeshTasksEXT) {
  draws(action, Form::Groups);
  action.counts = counts_of_groups(call);
}

FP_MEANING(CmdDrawMultiEXT) {
  draws(action, Form::Draw);
  for (const auto& [first, count] : items(call.pVertexInfo, call.drawCount)) {
    action.commands.push_back(counts_of_draw(
        VkDrawIndirectCommand{count, call.instanceCount, first, call.firstInstance}));
  }
  if (action.commands.size() == 1) action.counts = std::exchange(action.commands, {})[0];
}

FP_MEANING(CmdDrawMultiIndexedEXT) {
  draws(action, Form::IndexedDraw);
  for (const auto& [first, count, offset] : items(call.pIndexInfo, call.drawCount)) {
    action.commands.push_back(counts_of_indexed(VkDrawIndexedIndirectCommand{
        count, call.instanceCount, first, call.pVertexOffset ? *call.pVertexOffset : offset,
        call.firstInstance}));
  }
  if (action.commands.size() == 1) action.counts = std::exchange(action.commands, {})[0];
}

FP_MEANING(CmdDrawIndirect) { draws_records(action, Form::Draw, call); }
FP_MEANING(CmdDrawIndexedIndirect) { draws_records(action, Form::IndexedDraw, call); }
FP_MEANING(CmdDrawMeshTasksIndirectEXT) { draws_records(action, Form::Groups, call); }
FP_MEANING(CmdDrawIndirectCount) { draws_counted_records(action, Form::Draw, call); }
FP_MEANING(CmdDrawIndexedIndirectCount) { draws_counted_records(action, Form::IndexedDraw, call); }
FP_MEANING(CmdDrawMeshTasksIndirectCountEXT) { draws_counted_records(action, Form::Groups, call); }

FP_MEANING(CmdDrawIndirectByteCountEXT) {
  draws(action, Form::ByteCount);
  reads_records(action, Form::ByteCount, call.counterBuffer, call.counterBufferOffset, 1,
                call.vertexStride)
      .first_byte = call.counterOffset;
}

FP_MEANING(CmdDispatch) {
  action.kind = ActionKind::Dispatch;
  action.counts = counts_of_groups(call);
}

FP_MEANING(CmdDispatchBase) {
  action.kind = ActionKind::Dispatch;
  action.counts = counts_of_groups(call);
  action.first_group = {call.baseGroupX, call.baseGroupY, call.baseGroupZ};
}

FP_MEANING(CmdDispatchIndirect) {
  action.kind = ActionKind::Dispatch;
  reads_records(action, Form::Groups, call.buffer, call.offset, 1, 0);
}

}  // namespace fp::vk::call

namespace fp::vk {

std::vector<DrawCounts> indirect_commands(const Action& action, ByteView records, ByteView count) {
  using namespace call;
  const Indirect& indirect = *action.indirect;
  uint64_t left = indirect.most;
  if (count.size() == kWord) left = std::min<uint64_t>(left, record_in<uint32_t>(count));
  if (indirect.stride == 0) left = std::min<uint64_t>(left, 1);
  std::vector<DrawCounts> all;
  for (; left > 0 && records.size() >= size_of_record(indirect.form); --left) {
    if (indirect.form == Form::Draw) {
      all.push_back(counts_of_draw(record_in<VkDrawIndirectCommand>(records)));
    } else if (indirect.form == Form::IndexedDraw) {
      all.push_back(counts_of_indexed(record_in<VkDrawIndexedIndirectCommand>(records)));
    } else if (indirect.form == Form::Groups) {
      const auto [x, y, z] = record_in<VkDispatchIndirectCommand>(records);
      all.push_back({.x = x, .y = y, .z = z});
    } else {
      const auto& draw = *action.call.as<CmdDrawIndirectByteCountEXT>();
      const uint32_t bytes = std::max(record_in<uint32_t>(records), indirect.first_byte);
      all.push_back(counts_of_draw(
          VkDrawIndirectCommand{(bytes - indirect.first_byte) / std::max(indirect.stride, 1U),
                                draw.instanceCount, 0, draw.firstInstance}));
    }
    records = records.subspan(std::min<size_t>(indirect.stride, records.size()));
  }
  return all;
}

}  // namespace fp::vk
