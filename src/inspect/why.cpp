#include "inspect/why.h"

#include <deque>

#include "inspect/markers.h"
#include "inspect/use_json.h"

namespace fp {
namespace {

struct Writing {
  std::string kind = "unknown";
  std::optional<uint64_t> event;
  Redone<Cause> redone;
};

class Follower {
 public:
  Follower(const FrameFile& file, const WhyQuery& query, Redo& redo)
      : query_(query),
        redo_(redo),
        origins_(file),
        reader_(file, std::nullopt, IdleWrites::Kept),
        markers_(file),
        words_(file),
        event_(file.prepare("SELECT call, marker FROM events WHERE id = ?")) {}

  // Nearer writers come first, so that the limit cuts the far ones.
  Json run() {
    open_.push_back({.query = first_query(), .path = Json::json_pointer()});
    Json root;
    for (; !open_.empty(); open_.pop_front()) {
      const Open& next = open_.front();
      if (runs_ < kMostWhyRuns) root[next.path] = explain(next);
    }
    return root;
  }

 private:
  struct Open {
    CauseQuery query;
    Json::json_pointer path;
    uint64_t depth = 0;
  };

  CauseQuery first_query() {
    const PixelQuery& texel = query_.texel;
    const FrameFile& file = origins_.file();
    Statement last = file.prepare("SELECT max(id) FROM event_rows");
    last.step();
    CauseQuery first{
        .place = {.resource = texel.resource},
        .moment = texel.moment.value_or(Moment{.event = last.number(0), .after = true}),
        .fragments = query_.fragments};
    const MemoryPlace& memory = origins_.place_of(texel.resource);
    if (memory.is_buffer != query_.byte.has_value())
      bad_input("resource {} is a {}", texel.resource,
                memory.is_buffer ? "buffer; name a word of it with --byte"
                                 : "texture; name a texel of it with X and Y");
    if (query_.byte) {
      if (*query_.byte >= memory.size)
        bad_input("resource {} has no byte {}: it has {}", texel.resource, *query_.byte,
                  memory.size);
      first.place.x = *query_.byte / kWord * kWord;
      return first;
    }
    const Region slice = region_of(origins_, texel.image());
    require_pixel(file, texel);
    first.place = {texel.resource,
                   slice.subresource,
                   texel.x,
                   static_cast<uint32_t>(texel.y),
                   static_cast<uint32_t>(slice.first),
                   static_cast<uint32_t>(texel.sample)};
    return first;
  }

  // With the writes that left the bytes as they were, since those too are the last to write.
  const std::vector<ResourceChange>& changes_of(ObjectId resource) {
    const auto [known, is_new] = changes_.try_emplace(resource);
    if (is_new) known->second = reader_.changes_of(origins_.group_of(resource));
    return known->second;
  }

  Writing by_running(uint64_t event, const CauseQuery& query) {
    ++runs_;
    Writing found{.redone = redo_.cause(event, query)};
    if (found.redone.value && found.redone.value->event != 0)
      found.event = found.redone.value->event;
    return found;
  }

  Writing last_writing(const CauseQuery& query) {
    const auto& [place, moment, fragments] = query;
    const MemoryPlace& memory = origins_.place_of(place.resource);
    const uint64_t first =
        memory.start +
        memory.first_of(memory.is_buffer ? Region{.first = place.x}
                                         : Region{place.resource, place.subresource, place.slice});
    const uint64_t end = first + (memory.is_buffer ? kWord : 1);
    const bool own_writes_count = moment.after || fragments > 0 || moment.command.value_or(0) > 0;
    uint64_t ruled_out = UINT64_MAX;  // No event from this one on writes it.
    const auto unknown = [](std::string why, std::optional<uint64_t> event = {}) {
      return Writing{.event = event, .redone = {.why_unknown = std::move(why)}};
    };
    for (const ResourceChange& change : changes_of(place.resource) | std::views::reverse) {
      const bool has_happened =
          change.event < moment.event ||
          (change.event == moment.event &&
           (own_writes_count || change.phase == ResourceChange::Phase::Before));
      if (!has_happened || change.end <= first || change.start >= end) continue;
      if (change.kind == "cpu_write") return {.kind = "cpu_write", .event = change.event};
      if (change.is_copy() || change.kind == "tile" || change.event >= ruled_out) continue;
      if (!change.can_be_redone())
        return unknown(
            text("what event {} left there is not defined ({})", change.event, change.kind),
            change.event);
      if (change.kind == "query" || change.kind == "build")
        return {.kind = change.kind, .event = change.event};
      if (runs_ >= kMostWhyRuns)
        return unknown(
            text("{} calls that may write there were run, and none did; ask again with --after {}",
                 kMostWhyRuns, change.event));
      Writing found = by_running(change.event, query);
      if (!found.redone.value) return found;
      const Cause& cause = *found.redone.value;
      if (found.event)
        found.kind = !cause.thread                                   ? change.kind
                     : cause.written.sort == MemoryUse::Sort::Target ? "draw"
                                                                     : "shader";
      if (found.event) return found;
      if (found.redone.provenance.agrees == false) {
        found.redone.why_unknown =
            text("the live run changed it in events {} to {}, and the CPU's run of them does not",
                 found.redone.provenance.events.first, found.redone.provenance.events.last);
        return found;
      }
      ruled_out = cause.first_event;
    }
    return {.kind = "before_frame"};
  }

  Json explain(const Open& open) {
    const auto [kind, event, redone] = last_writing(open.query);
    const Cause cause = redone.value.value_or(Cause());
    Json json;
    words_.add_place(json, open.query.place, event.value_or(open.query.moment.event));
    const bool has_event = event && event_.with(*event).step();
    json.update(
        {{"kind", kind},
         {"event", or_null(event)},
         {"command", or_null(cause.command)},
         {"call", has_event ? Json(event_.string(0)) : Json()},
         {"markers",
          has_event ? markers_.path_names(event_.number<MarkerId>(1)) : std::vector<std::string>()},
         {"value",
          cause.event != 0 ? words_.of(cause.written, cause.event, cause.shader)["value"] : Json()},
         {"shader", cause.shader ? Json(to_hex(*cause.shader)) : Json()}});
    add_thread(json, cause.thread);
    add_code(json, cause.written_at);
    json["first_nan"] = nullptr;
    if (cause.first_nan) {
      add_thread(json["first_nan"], cause.nan_thread);
      add_code(json["first_nan"], cause.first_nan);
    }
    const std::string& note = redone.why_unknown.empty() ? cause.note : redone.why_unknown;
    const std::optional provenance = redone.value ? std::optional(redone.provenance) : std::nullopt;
    json.update({{"source", source_name(kind != "unknown", provenance)},
                 {"agrees", or_null(redone.provenance.agrees)},
                 {"replay", provenance_json(provenance)},
                 {"note", note.empty() ? Json() : Json(note)},
                 {"total_inputs", cause.all_inputs},
                 {"inputs", inputs_json(open, cause)}});
    return json;
  }

  Json inputs_json(const Open& open, const Cause& cause) {
    Json all = Json::array();
    std::set<ObjectId> followed;
    // Of a NaN, the first input is the one that explains it.
    const bool has_nan =
        !cause.inputs.empty() && (cause.first_nan || cause.inputs[0].use.has_nan());
    for (const Cause::Input& input : cause.inputs) {
      Json& json = all.emplace_back(words_.of(input.use, cause.event, input.shader));
      json.update({{"stage", cause.thread ? Json(stage_name(input.use.stage)) : Json()},
                   {"instruction", or_null(input.instruction)},
                   {"fragments", input.fragments},
                   {"from", nullptr}});
      if (!input.use.place ||
          open.depth >= (input.use.has_nan() && query_.depth > 0 ? kDeepestWhy : query_.depth))
        continue;
      if (!query_.follows_all &&
          (has_nan ? all.size() > 1 : !followed.insert(input.use.place->resource).second))
        continue;
      const CauseQuery query{.place = *input.use.place,
                             .moment = {.event = cause.event, .command = cause.command},
                             .fragments = input.fragments};
      if (asked_.insert(query.key()).second)
        open_.push_back({.query = query,
                         .path = open.path / "inputs" / (all.size() - 1) / "from",
                         .depth = open.depth + 1});
    }
    return all;
  }

  const WhyQuery& query_;
  Redo& redo_;
  Origins origins_;
  ChangeReader reader_;
  MarkerTree markers_;
  UseWords words_;
  Statement event_;
  std::map<ObjectId, std::vector<ResourceChange>> changes_;
  std::deque<Open> open_;
  std::set<decltype(CauseQuery().key())> asked_;
  uint64_t runs_ = 0;
};

}  // namespace

Json why_json(const FrameFile& file, const WhyQuery& query, Redo& redo) {
  if (query.depth > kDeepestWhy) bad_input("the depth may be at most {}", kDeepestWhy);
  return Follower(file, query, redo).run();
}

}  // namespace fp
