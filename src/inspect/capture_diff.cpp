#include "inspect/capture_diff.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <tuple>

#include "base/text.h"
#include "base/thread_pool.h"
#include "inspect/action_facts.h"
#include "inspect/change_counter.h"
#include "inspect/checkpoints.h"
#include "inspect/fact_changes.h"
#include "inspect/parted_files.h"

namespace fp {
namespace {

constexpr size_t kPairsBetweenLooks = 256;

using Checkpoints = std::vector<CheckpointInfo>;

struct Side {
  explicit Side(const FrameFile& file) : facts(file), markers(file) {
    // Records hold addresses and unused bytes, so they are compared by what they say instead.
    Statement holds_records = file.prepare(
        "SELECT 1 FROM call_uses WHERE event = ? AND resource = ?"
        " AND kind IN ('arguments', 'shader_table', 'build')");
    for (CheckpointInfo& checkpoint : list_checkpoints(file)) {
      if (checkpoint.kind == "input" &&
          holds_records.with(checkpoint.event, checkpoint.resource).step()) {
        continue;
      }
      Checkpoints& place = checkpoint.pass ? of_pass[*checkpoint.pass]
                                           : of_event[std::to_underlying(checkpoint.event)];
      place.push_back(std::move(checkpoint));
    }
  }

  auto key(const CheckpointInfo& checkpoint) const {
    return std::tie(facts.label(std::to_underlying(checkpoint.resource)), checkpoint.kind,
                    checkpoint.subresource);
  }

  ActionFacts facts;
  MarkerTree markers;
  std::map<uint64_t, Checkpoints> of_pass, of_event;
};

// For each pair. Empty where it is not known, and the whole facts must be compared.
using Counts = std::vector<std::optional<uint64_t>>;

// A part that has found more than `most` is the last that anyone asks about.
Counts count_in_draws(PartedFiles& files, std::span<const EventPair> pairs, uint64_t most,
                      const std::function<void()>& at_times) {
  Counts counts(pairs.size());
  std::atomic<size_t> last_part = files.count();
  std::mutex looking;
  files.for_each([&](const PartedFiles::Part& part) {
    ChangeCounter counter(part.a, part.b);
    const auto [first, end] = part.share(pairs.size());
    uint64_t found = 0;
    for (size_t i = first; i < end && found <= most && part.number <= last_part; ++i) {
      if (at_times && i % kPairsBetweenLooks == 0) {
        const std::lock_guard lock(looking);
        at_times();
      }
      const auto [a, b] = pairs[i];
      if (a && b && a->is_draw && b->is_draw) counts[i] = counter.changes(a->event, b->event);
      found += counts[i].value_or(0);
    }
    if (found > most && part.number < last_part) last_part = part.number;
  });
  return counts;
}

class Comparison {
 public:
  Comparison(Side& a, Side& b, std::span<const EventPair> pairs, Counts counts, uint64_t limit)
      : a_(a), b_(b), pairs_(pairs), counts_(std::move(counts)), limit_(limit) {}

  Json run(const std::function<void()>& at_times) {
    // A pass's results come after the last of its draws that both have.
    std::map<uint64_t, const EventPair*> pass_ends;
    for (const EventPair& pair : pairs_) {
      if (pair.a && pair.b && pair.a->pass && pair.b->pass) pass_ends[*pair.a->pass] = &pair;
    }
    for (const EventPair& pair : pairs_) {
      now_ = &pair;
      if (at_times && (now_ - pairs_.data()) % kPairsBetweenLooks == 0) at_times();
      if (!pair.a || !pair.b) {
        report("calls", pair.a ? "only in A" : "only in B", pair.a ? Json(pair.a->call) : Json(),
               pair.b ? Json(pair.b->call) : Json());
        continue;
      }
      compare_actions(*pair.a, *pair.b);
      if (pair.a->pass && pair.b->pass && pass_ends[*pair.a->pass] == &pair) {
        passes_.push_back({{"a", *pair.a->pass}, {"b", *pair.b->pass}});
        compare_results(a_.of_pass[*pair.a->pass], b_.of_pass[*pair.b->pass]);
      }
    }
    return {{"same", total_ == 0},
            {"compared", {{"events", events_}, {"checkpoints", checkpoints_.size()}}},
            {"total", is_counting() ? Json(total_) : Json()},
            {"changes", changes_},
            {"checkpoints", checkpoints_},
            {"passes", passes_}};
  }

 private:
  bool is_counting() const { return total_ <= most_counted_changes(limit_); }

  void compare_actions(const LinedEvent& a, const LinedEvent& b) {
    // Submissions to different queues may be recorded in any order.
    if (a.submission == last_.submission_a && a.queue_type == last_.queue_type &&
        b.event < last_.event_b) {
      report("calls", "order", text("after event {}", last_.event_a),
             text("before event {}", last_.event_b));
    }
    if (a.submission != 0) last_ = {a.submission, a.queue_type, a.event, b.event};
    if (is_counting()) compare_facts(a, b);
    const auto in_a = a_.of_event.find(a.event);
    const auto in_b = b_.of_event.find(b.event);
    if (in_a != a_.of_event.end() && in_b != b_.of_event.end())
      compare_results(in_a->second, in_b->second);
  }

  void compare_facts(const LinedEvent& a, const LinedEvent& b) {
    ++events_;
    const std::optional<uint64_t> count = counts_[now_ - pairs_.data()];
    if (count && (count == 0U || total_ >= limit_)) {
      total_ += *count;
      return;
    }
    const Json all_of_a = a_.facts.of(a), all_of_b = b_.facts.of(b);
    for (const auto& [kind, facts] : all_of_a.items()) {
      find_changes(kind, "", facts, all_of_b[kind],
                   [&](const std::string& path, const Json& in_a, const Json& in_b) {
                     report(kind, path, in_a, in_b);
                   });
    }
  }

  // A checkpoint that only one has is no change, since captures may choose different ones.
  void compare_results(const Checkpoints& in_a, const Checkpoints& in_b) {
    std::set<CheckpointId> taken;
    for (const CheckpointInfo& a : in_a) {
      const auto b = std::ranges::find_if(in_b, [&](const CheckpointInfo& each) {
        return a_.key(a) == b_.key(each) && !taken.contains(each.id);
      });
      if (b == in_b.end()) continue;
      taken.insert(b->id);
      checkpoints_.push_back({{"a", a.id}, {"b", b->id}, {"same", a.blob == b->blob}});
      if (a.blob == b->blob) continue;
      std::string what = std::get<0>(a_.key(a));
      for (const std::string& word : subresource_words(a)) what += ", " + word;
      if (a.order_dependent) what += " (order-dependent)";
      report("results", what, a.blob, b->blob, a.id, b->id);
    }
  }

  void report(const std::string& kind, const std::string& what, const Json& a, const Json& b,
              const Json& checkpoint_a = {}, const Json& checkpoint_b = {}) {
    if (++total_ > limit_) return;
    Json change = {{"kind", kind}, {"event_a", nullptr}, {"event_b", nullptr}};
    const auto place = [&](const char* key, const LinedEvent* action, const Side& side) {
      if (!action) return;
      change[key] = action->event;
      change["call"] = action->call;
      change["markers"] = side.markers.path_names(action->marker);
    };
    place("event_b", now_->b, b_);
    place("event_a", now_->a, a_);
    change["what"] = what;
    change["a"] = a;
    change["b"] = b;
    change["checkpoint_a"] = checkpoint_a;
    change["checkpoint_b"] = checkpoint_b;
    changes_.push_back(std::move(change));
  }

  struct LastPair {
    uint64_t submission_a = 0;
    std::string_view queue_type;
    uint64_t event_a = 0;
    uint64_t event_b = 0;
  };

  Side& a_;
  Side& b_;
  std::span<const EventPair> pairs_;
  Counts counts_;
  uint64_t limit_;
  uint64_t events_ = 0;
  uint64_t total_ = 0;
  const EventPair* now_ = nullptr;
  LastPair last_;
  Json changes_ = Json::array();
  Json checkpoints_ = Json::array();
  Json passes_ = Json::array();
};

}  // namespace

Json diff_json(const FrameFile& a, const FrameFile& b, uint64_t limit,
               const std::function<void()>& at_times) {
  PartedFiles parts(a, b);
  using Parts = std::vector<std::vector<LinedEvent>>;
  std::array events{Parts(parts.count()), Parts(parts.count())};
  parts.for_each([&](const PartedFiles::Part& part) {
    events[0][part.number] = lined_events(part.a, part.share(part.a.count("events") + 1ULL));
    events[1][part.number] = lined_events(part.b, part.share(part.b.count("events") + 1ULL));
  });
  const std::array files{&a, &b};
  const std::array names{marker_names(a), marker_names(b)};
  std::array<std::optional<Side>, 2> sides;
  std::array<EventGroups, 2> groups;
  ThreadPool().for_each(files.size(), [&](size_t i) {
    groups[i] = group_events(*files[i], std::move(events[i]), names[1 - i]);
    sides[i].emplace(*files[i]);
  });
  const std::vector<EventPair> pairs = line_up(groups[0], groups[1]);
  Counts counts = count_in_draws(parts, pairs, most_counted_changes(limit), at_times);
  return Comparison(*sides[0], *sides[1], pairs, std::move(counts), limit).run(at_times);
}

}  // namespace fp
