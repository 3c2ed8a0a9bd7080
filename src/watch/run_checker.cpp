#include "watch/run_checker.h"

#include <cstring>

#include <set>
#include "base/error.h"

namespace fp::watch {
namespace {

using ir::Code;

std::string register_text(const ir::Resource& declared, uint32_t index) {
  if (declared.in_heap)
    return text("{}DescriptorHeap[{}]",
                declared.access == ir::Access::Sampler ? "Sampler" : "Resource", index);
  return text("{}{}{}", "tubs"[std::to_underlying(declared.access)], index,
              declared.space == 0 ? "" : text(" of space {}", declared.space));
}

std::string_view verb_for(const cpu::Touch& touch) {
  return touch.kind == cpu::Touch::Kind::Read    ? "reads"
         : touch.kind == cpu::Touch::Kind::Write ? "writes"
                                                 : "changes";
}

std::string place_text(const cpu::Wave& wave, const ir::Op& op, const cpu::Touch& touch) {
  if (touch.view)
    return ir::is_texture(op.shape) ? text("texel {}, {}, {}", static_cast<int32_t>(touch.at[0]),
                                           static_cast<int32_t>(touch.at[1]), touch.at[2])
                                    : text("byte {} of the view", touch.offset);
  const ir::Variable& variable = wave.module().variables[op.place];
  return text("byte {} of the {} {}", touch.offset,
              variable.space == ir::Space::Group ? "group's" : "array", variable.name);
}

uint64_t bits_at(const cpu::Touch& touch) {
  uint64_t bits = 0;
  std::memcpy(&bits, touch.bytes, std::min<size_t>(touch.size, sizeof bits));
  return bits;
}

}  // namespace

RunChecker::RunChecker(CheckedSoFar& so_far, int64_t event) : so_far_(so_far), event_(event) {
  so_far.races.begin_call();
  so_far.events.push_back(event);
}

Tag RunChecker::suspect(At at, Suspicion suspicion, const std::function<std::string()>& message) {
  const auto& [kind, certain, resource, earlier] = suspicion;
  const auto [known, is_new] =
      known_.try_emplace({&at.wave.shader(), at.value, kind, certain, resource}, suspects_.size());
  if (!is_new) return known->second;
  const CodePlace code = code_at(at.wave.module(), at.op().instruction);
  // The instructions of one line are one finding.
  suspects_.push_back(
      {.finding = {.kind = kind,
                   .certain = certain,
                   .at = {.event = event_, .chosen = true},
                   .earlier = {.event = earlier},
                   .resource = resource,
                   .shader = at.wave.shader().hash,
                   .detail = code.line != 0 ? code.line : uint64_t{1} << 32 | code.instruction,
                   .message = message(),
                   .thread = at.wave.invocation(at.lane),
                   .code = code}});
  return known->second;
}

void RunChecker::tell(Tag tag, ObjectId written) {
  if (tag == 0 || std::exchange(suspects_[tag].is_told, true)) return;
  Finding finding = suspects_[tag].finding;
  if (is_nan(tag)) finding.resource = written;
  so_far_.findings.add(finding, [&] { return finding.message; });
}

Tag RunChecker::joined(Tag first, Tag second) {
  const auto weight = [&](Tag tag) {
    return std::tuple(!suspects_[tag].is_told, suspects_[tag].finding.certain, !is_nan(tag), ~tag);
  };
  return weight(first) > weight(second) ? first : second;
}

Tag RunChecker::made_nan(At at, Tag operands) {
  return join(
      operands, suspect(at, {.kind = FindingKind::Nan}, [&] {
        std::vector<std::string> given;
        for (const ir::Value each : at.op().operands) {
          const bool is_wide = at.wave.module()[each].width == ir::Width::Wide;
          given.push_back(is_wide ? text("{}", std::bit_cast<double>(at.wave.bits(each, at.lane)))
                                  : text("{}", at.wave.row(each).real(at.lane)));
        }
        return text("this instruction makes a NaN from {}, and the shader hands it on",
                    fp::joined(given, " and "));
      }));
}

void RunChecker::used(const cpu::Wave& wave, ir::Value value, uint32_t lane, ir::Value handle) {
  using enum FindingKind;
  const auto [view, resource, index] = wave.handle(handle, lane);
  if (view->fault == cpu::Fault::None) return;
  // In the order of Fault.
  static constexpr std::pair<FindingKind, std::string_view> kFaults[]{
      {},
      {UnwrittenDescriptor, "nothing is bound there"},
      {UnwrittenDescriptor, "no descriptor was ever written there"},
      {DeadResource, "its resource has been released"},
      {WrongDescriptorType, "the descriptor there is of another type"},
      {OutOfHeap, "that is past the end of the heap"},
      {OutOfBounds, "that is past the end of its array or its table's range"}};
  const auto& [kind, why] = kFaults[std::to_underlying(view->fault)];
  tell(suspect({wave, value, lane}, {.kind = kind, .certain = true, .resource = view->resource},
               [&] {
                 const ir::Resource& declared = wave.module().resources[resource];
                 return text("the shader uses {}{}, and {}", register_text(declared, index),
                             view->slot && !declared.in_heap
                                 ? text(", which is slot {} of the heap", *view->slot)
                                 : "",
                             why);
               }));
}

// Direct3D guards a descriptor's view: a read outside gives zero, and a write is lost. Shaders
// count on that at a texture's edge. Nothing guards an array or a root view.
Tag RunChecker::outside(At at, const cpu::Touch& touch) {
  const cpu::View* view = touch.view;
  if (view && (view->fault != cpu::Fault::None || (!view->bytes && view->levels.empty()) ||
               touch.kind == cpu::Touch::Kind::Count))
    return 0;
  const bool is_guarded = view && !view->has_no_end;
  const bool is_texture = view && !view->levels.empty();
  return suspect(
      at,
      {.kind = FindingKind::OutOfBounds,
       .certain = !is_guarded || (touch.changes() && !is_texture),
       .resource = view ? view->resource : ObjectId::None},
      [&] {
        const std::string size =
            is_texture ? text("is {} by {}", view->levels[0].width, view->levels[0].height)
                       : text("has {} bytes",
                              view ? view->size : at.wave.module().variables[at.op().place].bytes);
        return text("the shader {} {}, {} {}; {}", verb_for(touch),
                    place_text(at.wave, at.op(), touch), is_texture ? "of a view that" : "which",
                    size,
                    !is_guarded       ? "the result is undefined"
                    : touch.changes() ? "the write is lost"
                                      : "it gets zero");
      });
}

// Those whose value reaches an effect of their own block, with no choice on the way.
const std::vector<bool>& RunChecker::surely_used(const ir::Module& module) {
  std::vector<bool>& all = surely_used_[&module];
  if (!all.empty()) return all;
  all.resize(module.ops.size());
  for (const ir::Block& block : module.functions[0].blocks) {
    std::set<ir::Value> wanted;
    for (const ir::Value value : block.ops | std::views::reverse) {
      const ir::Op& op = module[value];
      all[value] = wanted.contains(value);
      const bool is_effect =
          ir::changes_contents(op.code) || op.code == Code::Output ||
          (op.code == Code::Store && module.variables[op.place].space == ir::Space::Group);
      if (is_effect ||
          (all[value] && op.code != Code::Select && op.code != Code::And && op.code != Code::Phi))
        wanted.insert(op.operands.begin(), op.operands.end());
    }
  }
  return all;
}

Tag RunChecker::race(At at, const cpu::Touch& touch) {
  const auto& [wave, value, lane] = at;
  const ir::Module& module = wave.module();
  const ir::Op& op = at.op();
  if (touch.view ? module.resources[wave.handle(op.operands[0], lane).resource].access !=
                           ir::Access::ReadWrite ||
                       touch.view->fault != cpu::Fault::None
                 : module.variables[op.place].space != ir::Space::Group)
    return 0;
  // Of a load's several words, each has its Part directly behind it.
  bool matters = surely_used(module)[value];
  if (op.code == Code::BufferLoad) {
    matters = surely_used(module)[value + 1 + part_of(wave, op, lane, touch)];
  }
  const Toucher own{.thread = wave.system(ir::System::IndexInGroup)[lane],
                    .value = value,
                    .is_atomic = touch.kind >= cpu::Touch::Kind::Atomic,
                    .matters = matters};
  const std::optional<Races::Conflict> found =
      so_far_.races.note(touch, own, module.stage >= Stage::Compute);
  if (own.is_atomic) atomics_.emplace_back(touch, bits_at(touch));
  if (!found) return 0;
  const auto& [other, other_wrote, in_one_group] = *found;
  const bool is_between_calls = other.call != so_far_.races.call();
  const auto [atomics, is_new] = has_atomics_.try_emplace(&module);
  if (is_new)
    atomics->second = module.has([](const ir::Op& each) { return ir::is_atomic(each.code); });
  // Threads can be put in order by atomics, and those of one wave are on most GPUs.
  const bool may_be_ordered =
      atomics->second || (in_one_group && other.value != value &&
                          other.thread / wave.wave_size() == own.thread / wave.wave_size());
  const int64_t earlier = is_between_calls ? so_far_.events[other.call] : 0;
  const bool certain =
      (other_wrote || other.matters) && (is_between_calls ? earlier != event_ : !may_be_ordered);
  return suspect(at,
                 {.kind = FindingKind::Race,
                  .certain = certain,
                  .resource = touch.view ? touch.view->resource : ObjectId::None,
                  .earlier = earlier},
                 [&] {
                   const std::string who =
                       is_between_calls
                           ? text("event {}", earlier)
                           : text("{} at instruction {}",
                                  in_one_group ? text("thread {} of its group", other.thread)
                                               : "another group",
                                  module[other.value].instruction);
                   return text("the thread {} {}, which {} {}; {}", verb_for(touch),
                               place_text(wave, op, touch), who, other_wrote ? "wrote" : "read",
                               is_between_calls || in_one_group ? "no barrier stands between them"
                                                                : "groups run in any order");
                 });
}

Tag RunChecker::read(At at, const cpu::Touch& touch, std::optional<Tag> stored) {
  if (cpu::has_lane(at.wave.helpers(), at.lane)) return 0;
  if (touch.changes() && touch.view) return 0;
  if (!touch.bytes) return outside(at, touch);
  const Tag raced = touch.changes() ? 0 : race(at, touch);
  if (stored || touch.view || at.wave.module().variables[at.op().place].space != ir::Space::Group)
    return join(stored.value_or(0), raced);
  return suspect(at, {.kind = FindingKind::UninitialisedMemory, .certain = true}, [&] {
    return text("the thread {} {}, which no thread has written yet", verb_for(touch),
                place_text(at.wave, at.op(), touch));
  });
}

void RunChecker::tell_effect(At at, std::span<const ir::Value> values, Tag value, Tag way,
                             ObjectId written) {
  if (way != 0 && !is_nan(way)) tell(way);
  if (value == 0 || suspects_[value].is_told) return;
  if (!is_nan(value) || std::ranges::any_of(values, [&](ir::Value each) {
        return cpu::has_lane(lanes_with_nan(at.wave, each), at.lane);
      }))
    tell(value, written);
}

void RunChecker::written(At at, const cpu::Touch& touch, Tag value, Tag way) {
  if (!touch.bytes) return tell(outside(at, touch));
  if (touch.kind == cpu::Touch::Kind::Write &&
      std::memcmp(touch.bytes, touch.written, touch.size) != 0)
    loops_.note_change();
  tell(race(at, touch));
  if (!touch.view) return;
  const std::span all = stored_by(at.op());
  // A texel's store has four values, whatever its format keeps.
  const bool has_all = at.op().code != Code::TexelStore || touch.view->codec->channels == 0xf;
  tell_effect(at, has_all ? all : all.first(std::bit_width(touch.view->codec->channels)), value,
              way, touch.view->resource);
}

void RunChecker::output(At at, Tag value, Tag way) {
  tell_effect(at, std::span(at.op().operands).last(1), value, way, ObjectId::None);
}

void RunChecker::group_began() {
  Flow::group_began();
  so_far_.races.begin_group();
}

void RunChecker::began(const cpu::Wave& wave, cpu::Mask lanes) {
  Flow::began(wave, lanes);
  loops_.began(wave);
}

void RunChecker::ran(const cpu::Wave& wave, ir::Value value, cpu::Mask lanes) {
  Flow::ran(wave, value, lanes);
  for (const auto& [touch, before] : atomics_) {
    if (bits_at(touch) == before) continue;
    so_far_.races.note_change(touch);
    loops_.note_change();
  }
  atomics_.clear();
}

void RunChecker::repeated(const cpu::Wave& wave, uint32_t block, cpu::Mask lanes) {
  const std::optional<EndlessLoops::Stuck> stuck = loops_.repeated(wave, block, lanes);
  if (!stuck) return;
  tell(suspect({wave, wave.program().function.blocks[wave.block()].ops.back(), stuck->lane},
               {.kind = FindingKind::EndlessLoop, .certain = !stuck->can_be_freed}, [&] {
                 return stuck->can_be_freed ? "the thread waits in this loop for memory or lanes "
                                              "that no running thread changes"
                                            : "the thread comes round this loop with the same "
                                              "values again, so it never ends";
               }));
  unknowable("a loop of its {} never ends", stage_words(wave.module().stage));
}

void RunChecker::ran_too_long(const cpu::Wave& wave, uint32_t /*block*/, cpu::Mask lanes) {
  tell(suspect({wave, wave.program().function.blocks[wave.block()].ops.back(), *cpu::Lanes{lanes}},
               {.kind = FindingKind::EndlessLoop},
               [] { return "this loop has not ended within the limit of steps or of time"; }));
}

}  // namespace fp::watch
