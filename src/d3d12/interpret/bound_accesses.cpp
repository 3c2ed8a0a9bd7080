#include "d3d12/interpret/bound_accesses.h"

namespace fp {

namespace {

bool undoes_promotion(const AnyBarrier& barrier) {
  const auto* transition = std::get_if<Transition>(&barrier);
  return transition ? transition->after == D3D12_RESOURCE_STATE_COMMON : is_enhanced(barrier);
}

}  // namespace

// The memory of the last result serves again.
Accesses BoundAccesses::start() {
  Accesses out(objects_);
  out.all() = std::exchange(reached_, {}).accesses;
  out.all().clear();
  return out;
}

const BoundAccesses::Reached& BoundAccesses::of(const SkippedDraws& draws) {
  Accesses out = start();
  for (const SlotReads& table : draws.tables) {
    if (!objects_.descriptor_heap(table.heap)) continue;
    for (const Range slots : table.slots)
      add_read_slots(table.heap, slots, table.kind, table.use, out);
  }
  for (const AddressReads& each : draws.addresses) add_read_addresses(each, out);
  std::erase_if(out.all(), std::mem_fn(&Access::is_structure));
  reached_.accesses = std::move(out.all());
  return reached_;
}

void BoundAccesses::see(const Action& action) {
  if (std::ranges::none_of(action.barriers, undoes_promotion)) return;
  std::erase_if(reads_,
                [](const Reads& each) { return each.use.certainty == Certainty::Declared; });
}

BoundAccesses::Reads& BoundAccesses::reads_like(DescriptorKind kind, const Use& use) {
  for (Reads& each : reads_) {
    if (each.kind == kind && each.use.is_like(use)) return each;
  }
  return reads_.emplace_back(kind, use, ++purposes_);
}

void BoundAccesses::add_read_slots(ObjectId heap, Range slots, DescriptorKind kind, const Use& use,
                                   Accesses& out) {
  Reads& reads = reads_like(kind, use);
  RangeSet& known = reads.slots[heap];
  const auto add = [&](const Descriptor& view) {
    if (fits(view, kind) && !objects_.is_settled(view.resource)) add_descriptor(view, use, out);
  };
  for (const Range unknown : known.missing(slots))
    objects_.for_descriptors(heap, unknown, {reads.purpose, use.certainty == Certainty::Declared},
                             std::cref(add));
  known.add(slots);
}

void BoundAccesses::add_read_addresses(const AddressReads& reads, Accesses& out) {
  auto& ends = reads_like(DescriptorKind::Unwritten, reads.use).ends;
  const std::vector<Range>& ranges = reads.ranges;
  const auto buffer_at = [&](uint64_t address) {
    return objects_.locate(address).value_or(BufferPlace{}).buffer;
  };
  for (size_t next = 0; next < ranges.size();) {
    Range joined = ranges[next++];
    const ObjectId buffer = buffer_at(joined.first);
    if (buffer == ObjectId::None || objects_.is_settled(buffer)) continue;
    for (; next < ranges.size() && ranges[next].first <= joined.end &&
           buffer_at(ranges[next].first) == buffer;
         ++next)
      joined.end = std::max(joined.end, ranges[next].end);
    if (uint64_t& end = ends[joined.first]; end < joined.end) {
      end = joined.end;
      out.add_address(joined.first, joined.end - joined.first, reads.use);
    }
  }
}

const BoundAccesses::Reached& BoundAccesses::of(const Action& action, const CallRecords* records) {
  Accesses out = start();
  if (action.runs_shaders()) {
    reached_.has_stray_table = !add(bindings_.of(action), out);
    add_geometry(action, action.state, out);
  } else if (action.kind == ActionKind::ClearOutput) {
    // It reads a slot of the bound heap as well as its CPU descriptor.
    const DescriptorHeapInfo* heap = bound_heap(action.state, /*samplers=*/false, objects_);
    if (const auto index = heap ? heap->index_of(action.cleared_handle) : std::nullopt)
      objects_.descriptor(heap->id, *index);
  }
  if (records) reached_.lost_addresses = add_records(action, *records, out);
  reached_.accesses = std::move(out.all());
  return reached_;
}

bool BoundAccesses::add(std::span<const Binding> bindings, Accesses& out) {
  bool is_whole = true;
  for (const Binding& each : bindings) {
    const Reach& reach = *each.reach;
    if (reach.source == Reach::Source::RootView) {
      out.add_address(each.argument, each.root_view_bytes, use_of(reach));
    } else if (each.first_slot) {
      add_table(each, out);
    } else if (each.argument != 0 && reach.written && reach.certainty != Certainty::Inferred) {
      is_whole = false;
    }
  }
  return is_whole;
}

void BoundAccesses::add_table(const Binding& binding, Accesses& out) {
  const ObjectId heap = binding.heap->id;
  if (!binding.changed_slots) return add_slots(heap, binding.slots(), *binding.reach, out);
  add_slots(heap, binding.slots(), binding.reach->only_read(), out);
  for (const uint64_t slot : *binding.changed_slots)
    add_slots(heap, {slot, slot + 1}, *binding.reach, out);
}

void BoundAccesses::add_slots(ObjectId heap, Range slots, const Reach& reach, Accesses& out) {
  if (reach.is_plain_read())
    return add_read_slots(heap, slots, kind_expected(reach), use_of(reach), out);
  const auto [first, end] = slots;
  const auto [known, is_new] =
      writes_.try_emplace({heap, first, end, reach.type, reach.written, reach.counted});
  if (is_new) {
    const Use use = use_of(reach);
    const auto before = std::ssize(out.all());
    for (uint64_t index = first; index < end; ++index) {
      const Descriptor view = objects_.descriptor(heap, index);
      if (!fits(view, reach)) continue;
      add_descriptor(view, use, out);
      add_counter(view, reach, use, out);
    }
    const auto each_time = [](const Access& each) {
      return each.use.writes || each.is_structure();
    };
    std::vector<Access>& all = out.all();
    std::copy_if(all.begin() + before, all.end(), std::back_inserter(known->second), each_time);
    if (!known->second.empty())
      all.erase(std::remove_if(all.begin() + before, all.end(), each_time), all.end());
  }
  for (Access access : known->second) {
    access.use.certainty = reach.certainty;
    access.use.shader = reach.shader;
    access.use.atomic = reach.atomic;
    out.all().push_back(access);
  }
}

size_t BoundAccesses::add_records(const Action& action, const CallRecords& records, Accesses& out) {
  for_each_command(action, records, [&](const ListState& alone, const RootState& root) {
    for (const Binding& each : bindings_.of(alone, root)) {
      if (each.reach->source == Reach::Source::RootView) add({&each, 1}, out);
    }
    add_geometry(action, alone, out);
  });
  for (const LocalArguments& local : records.locals) add(bindings_.of(action.state, local), out);

  constexpr Use kRecord{.certainty = Certainty::Indexed};
  for (const auto [first, end] : records.data) out.add_address(first, end - first, kRecord);
  size_t lost = 0;
  for (const Block& block : records.blocks) {
    out.add_address(block.address, block.bytes.size(), kRecord);
    for (const Field& field : block.fields) {
      if (field.kind != Field::Kind::Address && field.kind != Field::Kind::Structure) continue;
      const uint64_t address = block.word_at(field.offset);
      lost += address != 0 && !objects_.locate(address);
      if (field.kind == Field::Kind::Structure) out.add_structure(address, kRecord);
    }
  }
  return lost;
}

}  // namespace fp
