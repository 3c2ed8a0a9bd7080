#include "d3d12/soft/soft_replay.h"

#include "base/error.h"
#include "d3d12/api/calls.h"
#include "d3d12/interpret/bound_accesses.h"
#include "d3d12/interpret/direct_calls.h"
#include "model/overloaded.h"
#include "redo/query_counts.h"
#include "redo/unknown_parts.h"

namespace fp::soft {
namespace {

class WallClock : public Stopwatch {
  std::string start(ID3D12CommandQueue*, uint32_t) override {
    stamps_.clear();
    return "";
  }
  void write_next(ID3D12GraphicsCommandList*) override {
    stamps_.push_back(
        std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
  }
  uint32_t written() const override { return stamps_.size(); }
  std::vector<int64_t> read(ID3D12CommandQueue*) override { return stamps_; }

  std::vector<int64_t> stamps_;
};

void each_call_in(ByteView encoded, Interpreter& calls,
                  const std::function<void(const Action&)>& visit) {
  api::CallArena arena;
  api::Translator untranslated;
  for (ByteReader in(encoded); !in.done();) visit(calls.see(api::decode(in, arena, untranslated)));
}

bool counts_samples(D3D12_QUERY_TYPE type) {
  return type == D3D12_QUERY_TYPE_OCCLUSION || type == D3D12_QUERY_TYPE_BINARY_OCCLUSION;
}

std::optional<uint32_t> counted_stream(D3D12_QUERY_TYPE type) {
  const uint32_t stream = type - D3D12_QUERY_TYPE_SO_STATISTICS_STREAM0;
  return stream < cpu::kMostStreams ? std::optional(stream) : std::nullopt;
}

class SoftRunner : public StepRunner {
 public:
  SoftRunner(StepSource& source, ReplayObserver& observer, const ReplayOptions& options,
             redo::Settings settings, Overseer* overseer)
      : source_(source),
        observer_(observer),
        options_(options),
        overseer_(overseer),
        objects_(source),
        machine_(
            source, [this](ObjectId id) { return calls_[id]; },
            [this](ObjectId id, uint32_t subresource) {
              return described(
                  objects_, [this](ObjectId heap) { return heaps_[heap]; }, id, subresource);
            },
            settings) {}

  void run(const Step& step) override {
    if (step.kind == steps::Kind::Submission)
      return run(unpacked<steps::Submission>(step.bytes), step.events);
    objects_.follow(step);
    if (step.kind != steps::Kind::Contents && step.kind != steps::Kind::QueueCall)
      machine_.views.clear();
    step.visit(
        Overloaded{[&](const steps::Heap& heap) { heaps_[heap.id] = heap.desc.SizeInBytes; },
                   [&](const steps::Created& created) { calls_[created.id] = created.call; },
                   [&](const steps::Destroyed& destroyed) { machine_.memory.forget(destroyed.id); },
                   [&](const steps::Restart&) {
                     machine_.memory.clear();
                     unknown_.clear();
                   },
                   [&](const steps::Contents& contents) { make_copies(contents.plan.copies); },
                   [&](const steps::Present& present) { make_copies(present.plan.copies); },
                   [](const auto&) {}});
  }

  void run(const steps::Submission& submission, std::vector<int64_t> events) override {
    objects_.use_queue(submission.queue);
    observer_.starts(submission, nullptr, objects_);
    std::span<const Copy> copies = submission.plan.copies;
    api::CallArena arena;
    api::Translator untranslated;
    Interpreter calls(objects_);
    for (const steps::List& list : submission.lists) {
      for (calls.start_list(list.calls); !calls.at_end_of_list(); arena.release()) {
        const Action& action = calls.next(arena, untranslated);
        event_ = events.at(action.number);
        observer_.before(nullptr, action.number);
        if (action.kind != ActionKind::State && action.kind != ActionKind::Nothing &&
            !submission.plan.is_left_out(action.number))
          see(action, calls);
        observer_.after(nullptr, action.number);
        const size_t due =
            std::ranges::find_if(copies,
                                 [&](const Copy& each) { return each.after > action.number; }) -
            copies.begin();
        make_copies(copies.first(due));
        copies = copies.subspan(due);
      }
    }
    make_copies(copies);
    observer_.finished(submission, nullptr);
  }

  bool stalled() const override { return false; }

 private:
  void see(const Action& action, const Interpreter& calls) {
    if (overseer_) overseer_->saw(action);
    if (action.ended_pass) run_encoded(std::exchange(resolves_, {}));
    switch (action.kind) {
      case ActionKind::BeginPass:
        resolves_ = resolves_of_pass(action);
        return run_encoded(clears_of_pass(action));
      case ActionKind::Predicate: return read_predicate(action);
      case ActionKind::Structure: return leave_out(action, nullptr, "the CPU lacks rays");
      case ActionKind::BeginQuery: return begin_query(action.queries);
      case ActionKind::EndQuery:
        return queries_.end({action.queries.heap, action.queries.indices.first});
      case ActionKind::ResolveQueries: return resolve_queries(action);
      case ActionKind::Draw:
      case ActionKind::Dispatch:
      case ActionKind::Transfer:
      case ActionKind::ClearOutput: break;
      default: return;
    }
    const bool is_predicated =
        action.state.is_predicated() && !action.call.as<api::list::WriteBufferImmediate>();
    if (is_predicated && !predicate_unknown_.empty())
      return leave_out(action, nullptr, predicate_unknown_);
    if (is_predicated && predicate_skips_) return;
    action.indirect && !action.indirect->traces ? run_commands(action, calls) : attempt(action);
  }

  void run_encoded(const std::vector<Bytes>& all) {
    Interpreter own(objects_);
    for (const Bytes& call : all)
      each_call_in(call, own, [&](const Action& action) {
        if (action.kind == ActionKind::Transfer) attempt(action);
      });
  }

  void begin_query(const Queries& query) {
    const redo::QueryCounts::Key key(query.heap, query.indices.first);
    if (counts_samples(query.type)) return queries_.begin(key);
    if (const std::optional<uint32_t> stream = counted_stream(query.type))
      queries_.begin(key, stream);
  }

  // As ResolveQueryData writes them. Empty unless all are known.
  std::optional<Bytes> results_of(const Queries& queries) const {
    if (!counts_samples(queries.type) && !counted_stream(queries.type)) return std::nullopt;
    Bytes all;
    for (uint64_t index = queries.indices.first; index < queries.indices.end; ++index) {
      auto counts = queries_.result({queries.heap, index});
      if (!counts) return std::nullopt;
      if (queries.type == D3D12_QUERY_TYPE_BINARY_OCCLUSION) (*counts)[0] = (*counts)[0] != 0;
      std::ranges::copy(view_bytes(counts->data(), query_bytes(queries.type)),
                        std::back_inserter(all));
    }
    return all;
  }

  void resolve_queries(const Action& action) {
    std::optional<Bytes> results = results_of(action.queries);
    if (!results)
      return leave_out(action, nullptr,
                       "the CPU counts only occlusion and stream output, over draws that it runs");
    for (const Access& each : action.named.all()) {
      results->resize(each.region.count);
      unknown_.put(each.region, results);
    }
  }

  void read_predicate(const Action& action) {
    if (action.named.all().empty()) return;
    const Access& value = action.named.all()[0];
    predicate_unknown_ = unknown_.why_unknown(value.region);
    if (!predicate_unknown_.empty()) return;
    const bool skips_on_zero =
        action.call.as<api::list::SetPredication>()->Operation == D3D12_PREDICATION_OP_EQUAL_ZERO;
    predicate_skips_ =
        (value_in<uint64_t>(machine_.memory.bytes_of(value.region)) == 0) == skips_on_zero;
  }

  std::expected<CallRecords, std::string> records_of(const Action& action) {
    return read_records(action,
                        [&](uint64_t address, uint64_t size) -> std::expected<Bytes, std::string> {
                          Accesses found(objects_);
                          found.add_address(address, size, {});
                          if (found.all().empty())
                            return std::unexpected("its records lie in no buffer");
                          const auto& [buffer, region, use, format, by_address] = found.all()[0];
                          if (std::string why = unknown_.why_unknown(region); !why.empty())
                            return std::unexpected(std::move(why));
                          const ByteView bytes = machine_.memory.bytes_of(region);
                          return Bytes(bytes.begin(), bytes.end());
                        });
  }

  void run_commands(const Action& action, Interpreter calls) {
    const std::expected<CallRecords, std::string> records = records_of(action);
    if (!records) return leave_out(action, nullptr, records.error());
    for (const auto [number, command] :
         std::views::enumerate(commands_in(*records, *action.indirect))) {
      for (const Bytes& call : calls_of_command(*action.indirect, command, number))
        each_call_in(call, calls, [&](const Action& plain) {
          if (plain.runs_shaders()) attempt(plain);
        });
    }
  }

  std::vector<Access> accesses_of(const Action& action, const CallRecords* records) {
    Accesses all = action.named;
    BoundAccesses bound(objects_);
    std::ranges::copy(bound.of(action, records).accesses, std::back_inserter(all.all()));
    if (action.kind == ActionKind::Draw) all.add_targets(action.state.targets.value);
    std::erase_if(all.all(), [](const Access& each) { return each.is_structure(); });
    return std::move(all.all());
  }

  void attempt(const Action& action) try {
    for (const Access& each :
         unknown_.empty() ? std::vector<Access>() : accesses_of(action, nullptr)) {
      if (each.use.writes && action.whole) unknown_.remove(each.region);
      const std::string why = unknown_.why_unknown(each.region);
      if (!why.empty() && why_not_kept(each.resource->info).empty())
        return leave_out(action, nullptr, why);
    }
    if (!action.runs_shaders()) return run_transfer(action, machine_.memory);
    Work work(machine_, action, action.state.targets.value, {.listed = overseer_ != nullptr});
    work.draw.tally = queries_.tally();
    overseer_ ? overseer_->run(work, event_) : work.run();
  } catch (const Error& error) {
    if (error.code() != ExitCode::Incomplete) throw;
    const std::expected<CallRecords, std::string> records =
        action.addressed && action.has_records() ? records_of(action) : std::unexpected("");
    leave_out(action, records ? &*records : nullptr,
              text("event {} was not run: {}", event_, error.what()));
  }

  void leave_out(const Action& action, const CallRecords* records, const std::string& why) {
    if (action.kind == ActionKind::Draw) queries_.spoil();
    if (overseer_ && action.runs_shaders()) overseer_->skipped(event_, why);
    if (action.runs_shaders() || action.kind == ActionKind::Transfer ||
        action.kind == ActionKind::ClearOutput)
      observer_.left_out(why);
    for (const Access& each : accesses_of(action, records)) {
      if (each.use.writes) unknown_.add(each.region, why);
    }
  }

  void make_copies(std::span<const Copy> copies) {
    for (const Copy& copy : copies) {
      const TrackedResource* resource = objects_.resource(copy.region.resource);
      if (!resource || copy.kind >= CopyKind::Tile) continue;
      if (is_checkpoint(copy.kind)) {
        if (options_.checkpoints) read(copy);
      } else if (copy.kind != CopyKind::Undefined || options_.checkpoints ||
                 options_.undefined_contents) {
        unknown_.put(copy.region, source_.contents(copy.id));
      }
    }
  }

  void read(const Copy& copy) {
    if (const std::string why = unknown_.why_unknown(copy.region); !why.empty()) {
      observer_.unread(copy, why);
      return unknown_.put(copy.region, source_.checkpoint(copy.id));
    }
    observer_.found(copy, machine_.memory.bytes_of(copy.region));
    if (copy.kind != CopyKind::Input || !copy.read_only)
      unknown_.put(copy.region, observer_.replacement(copy));
  }

  StepSource& source_;
  ReplayObserver& observer_;
  const ReplayOptions& options_;
  Overseer* overseer_;
  StoredObjects objects_;
  std::map<ObjectId, Bytes> calls_;
  std::map<ObjectId, uint64_t> heaps_;
  Machine machine_;
  redo::UnknownParts unknown_{machine_.memory};
  redo::QueryCounts queries_;

  int64_t event_ = 0;
  std::vector<Bytes> resolves_;  // Of the open render pass.
  bool predicate_skips_ = false;
  std::string predicate_unknown_;
};

}  // namespace

std::shared_ptr<StepRunner> SoftTarget::make_runner(StepSource& source, ReplayObserver& observer,
                                                    const ReplayOptions& options) const {
  return std::make_shared<SoftRunner>(source, observer, options, settings_, overseer_);
}

std::unique_ptr<Stopwatch> SoftTarget::make_stopwatch(std::chrono::seconds) const {
  return std::make_unique<WallClock>();
}

}  // namespace fp::soft
