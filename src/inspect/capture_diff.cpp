#include "inspect/capture_diff.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"
#include "inspect/action_facts.h"
#include "inspect/checkpoints.h"

namespace fp {
namespace {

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

class Comparison {
 public:
  Comparison(const FrameFile& a, const FrameFile& b, uint64_t limit)
      : a_(a), b_(b), limit_(limit) {}

  Json run(const std::vector<EventPair>& pairs, const std::function<void()>& at_each) {
    // A pass's results come after the last of its draws that both have.
    std::map<uint64_t, const EventPair*> pass_ends;
    for (const EventPair& pair : pairs) {
      if (pair.a && pair.b && pair.a->pass && pair.b->pass) pass_ends[*pair.a->pass] = &pair;
    }
    uint64_t events = 0;
    for (const EventPair& pair : pairs) {
      now_ = &pair;
      if (at_each) at_each();
      if (!pair.a || !pair.b) {
        report("calls", pair.a ? "only in A" : "only in B", pair.a ? Json(pair.a->call) : Json(),
               pair.b ? Json(pair.b->call) : Json());
        continue;
      }
      ++events;
      compare_actions(*pair.a, *pair.b);
      if (pair.a->pass && pair.b->pass && pass_ends[*pair.a->pass] == &pair) {
        passes_.push_back({{"a", *pair.a->pass}, {"b", *pair.b->pass}});
        compare_results(a_.of_pass[*pair.a->pass], b_.of_pass[*pair.b->pass]);
      }
    }
    return {{"same", total_ == 0},
            {"compared", {{"events", events}, {"checkpoints", checkpoints_.size()}}},
            {"total", total_},
            {"changes", changes_},
            {"checkpoints", checkpoints_},
            {"passes", passes_}};
  }

 private:
  void compare_actions(const LinedEvent& a, const LinedEvent& b) {
    // Submissions to different queues may be recorded in any order.
    if (a.submission == last_.submission_a && a.queue_type == last_.queue_type &&
        b.event < last_.event_b) {
      report("calls", "order", text("after event {}", last_.event_a),
             text("before event {}", last_.event_b));
    }
    if (a.submission != 0) last_ = {a.submission, a.queue_type, a.event, b.event};
    const Json facts_a = a_.facts.of(a);
    const Json facts_b = b_.facts.of(b);
    for (const auto& [kind, facts] : facts_a.items()) compare(kind, "", facts, facts_b[kind]);
    compare_results(a_.of_event[a.event], b_.of_event[b.event]);
  }

  // NOLINTNEXTLINE(misc-no-recursion): stored_json bounds the depth.
  void compare(const std::string& kind, const std::string& path, const Json& a, const Json& b) {
    if (a == b) return;
    if (a.is_object() && b.is_object()) {
      const auto inside = [&](const std::string& key) {
        return path.empty() ? key : path + "." + key;
      };
      // Keys are found by a walk, so the usual case of the same keys in the same order goes in
      // step.
      auto in_a = a.begin();
      auto in_b = b.begin();
      for (; in_a != a.end() && in_b != b.end() && in_a.key() == in_b.key(); ++in_a, ++in_b) {
        compare(kind, inside(in_a.key()), *in_a, *in_b);
      }
      // Constants that one side lacks as a whole were not bound there, which its state says.
      const bool may_lack = kind == "constants" && path.empty();
      for (; in_a != a.end(); ++in_a) {
        if (const auto twin = b.find(in_a.key()); twin != b.end()) {
          compare(kind, inside(in_a.key()), *in_a, *twin);
        } else if (!may_lack) {
          report(kind, inside(in_a.key()), *in_a, nullptr);
        }
      }
      for (; in_b != b.end(); ++in_b) {
        if (!may_lack && !a.contains(in_b.key())) report(kind, inside(in_b.key()), nullptr, *in_b);
      }
    } else if (a.is_array() && b.is_array() && a.size() == b.size() && a[0].is_object()) {
      for (size_t i = 0; i < a.size(); ++i) compare(kind, text("{}[{}]", path, i), a[i], b[i]);
    } else if (const bool may_be_unknown =
                   kind == "constants" || (kind == "state" && !path.contains('.'));
               !may_be_unknown || !(a.is_null() || b.is_null())) {
      report(kind, path, a, b);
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
    const auto place = [&](const char* key, const std::optional<LinedEvent>& action,
                           const Side& side) {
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
    std::string queue_type;
    uint64_t event_a = 0;
    uint64_t event_b = 0;
  };

  Side a_, b_;
  uint64_t limit_;
  uint64_t total_ = 0;
  const EventPair* now_ = nullptr;
  LastPair last_;
  Json changes_ = Json::array();
  Json checkpoints_ = Json::array();
  Json passes_ = Json::array();
};

}  // namespace

Json diff_json(const FrameFile& a, const FrameFile& b, uint64_t limit,
               const std::function<void()>& at_each) {
  return Comparison(a, b, limit).run(line_up(a, b), at_each);
}

}  // namespace fp
