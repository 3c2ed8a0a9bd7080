#include "inspect/constant_search.h"

#include "base/text.h"
#include "inspect/binding_place.h"
#include "inspect/draw_records.h"
#include "inspect/value_matcher.h"

namespace fp {
namespace {

constexpr size_t kMostValueRows = 10000;

constexpr std::string_view kConstantsOfDraw = R"(
  SELECT kind, stage, slot, space, slots, name, resource, start, size, detail AS "detail:json",
    status, parameter, descriptor
  FROM bindings WHERE event = ? AND kind IN ('constants', 'constant_buffer')
  ORDER BY instr('as ms vs hs ds gs ps cs', stage), space, slot)";

constexpr std::string_view kDrawsToSearch = R"(
  SELECT event, pipeline, indirect, commands,
    event IN (SELECT event FROM shader_records WHERE instr(sets, '"constant'))
  FROM draw_rows ORDER BY event)";

class ConstantSearch {
 public:
  ConstantSearch(const FrameFile& file, std::span<const WantedNumber> wanted)
      : file_(file),
        has_sets_(binds_by_sets(file)),
        bindings_(file.prepare(kConstantsOfDraw)),
        setters_(file.prepare("SELECT number FROM indirect_commands"
                              " WHERE event = ? AND instr(sets, '\"constant') ORDER BY number")),
        records_(file),
        constants_(file),
        matcher_(wanted) {}

  Json run(const std::function<void()>& meanwhile) {
    for (Statement draw = file_.prepare(kDrawsToSearch); draw.step();) {
      if (meanwhile) meanwhile();
      event_ = draw.number(0);
      pipeline_ = draw.integer(1);
      if (draw.integer(4) != 0) leave_out("the local root arguments of shader records");
      search_draw(/*lacks_commands=*/draw.integer(2) != 0 && draw.is_null(3));
    }
    for (Json& row : left_out_) values_.push_back(std::move(row));
    return std::move(values_);
  }

 private:
  void search_draw(bool lacks_commands) {
    const Json bindings = rows_json(bindings_.with(event_));
    bool has_setters = false;
    for (setters_.with(event_); setters_.step(); has_setters = true) {
      Json counts, of_command = bindings;
      records_.take_command(event_, setters_.number(0), counts, of_command);
      for (const Json& binding : of_command) search_block(binding, setters_.number(0), false);
    }
    if (has_setters) return;
    for (const Json& binding : bindings) search_block(binding, std::nullopt, lacks_commands);
  }

  void search_block(const Json& binding, std::optional<uint64_t> command, bool lacks_commands) {
    const Json& status = binding["status"];
    if (status == "array") return leave_out("a large or unbounded array of constant buffers");
    if (status == "not_captured" || (status == "indirect" && lacks_commands))
      return leave_out("a binding that the capture does not know");
    const ConstantBinding place = constant_binding_of(binding);
    const Constants constants = constants_.of(event_, pipeline_, place);
    if (!constants.layout && place.detail.contains("unsized"))
      leave_out("all but the start of a constant buffer whose shader gives no size");
    const BlockMatches& matches = matcher_.in(constants);
    // A root constant that is not known was never set, unless a command may have set it.
    if (!matches.is_whole && (!place.is_in_root || lacks_commands))
      leave_out("constants that the capture does not hold; `draw` may redo the work behind them");
    if (matches.found.empty()) return;
    Json placed = binding;
    if (has_sets_) add_set(placed);
    const std::string where = binding_place(placed);
    const std::string block = binding["name"].is_string() ? binding["name"].get<std::string>() : "";
    for (const ValueMatch& match : matches.found) add(where, block, match, command);
  }

  void add(const std::string& where, const std::string& block, const ValueMatch& match,
           std::optional<uint64_t> command) {
    const std::string name =
        block.empty() || match.name.empty() ? block + match.name : block + "." + match.name;
    const std::tuple key(where, name, match.offset, match.type, match.value.dump());
    if (const auto known = places_.find(key); known != places_.end())
      return count(values_[known->second]);
    if (values_.size() == kMostValueRows)
      return leave_out(text("matches past the first {}; give more numbers", kMostValueRows));
    places_[key] = values_.size();
    values_.emplace_back(first_row("value", name))
        .update({{"command", or_null(command)},
                 {"binding", where},
                 {"offset", match.offset},
                 {"type", match.type},
                 {"value", match.value}});
  }

  void leave_out(const std::string& reason) {
    for (Json& row : left_out_) {
      if (row["reason"] == reason) return count(row);
    }
    left_out_.emplace_back(first_row("unsearched", ""))["reason"] = reason;
  }

  Json first_row(std::string_view kind, const std::string& name) const {
    return {{"kind", kind},          {"id", nullptr}, {"name", name},
            {"first_event", event_}, {"events", 1},   {"last_event", event_}};
  }

  void count(Json& row) const {
    if (row["last_event"] == event_) return;
    row["last_event"] = event_;
    row["events"] = row["events"].get<uint64_t>() + 1;
  }

  const FrameFile& file_;
  bool has_sets_;
  Statement bindings_, setters_;
  DrawRecords records_;
  BoundConstants constants_;
  ValueMatcher matcher_;

  uint64_t event_ = 0;
  int64_t pipeline_ = 0;
  Json values_ = Json::array(), left_out_ = Json::array();
  std::map<std::tuple<std::string, std::string, uint64_t, std::string, std::string>, size_t>
      places_;
};

}  // namespace

Json search_constants(const FrameFile& file, std::span<const WantedNumber> wanted,
                      const std::function<void()>& meanwhile) {
  return ConstantSearch(file, wanted).run(meanwhile);
}

}  // namespace fp
