#include "inspect/pixel_draws.h"

#include "base/text.h"
#include "inspect/markers.h"
#include "inspect/reading_formats.h"
#include "inspect/typed_values.h"

namespace fp {
namespace {

struct TexelAt {
  std::optional<PixelStep> step;
  std::optional<Provenance> provenance;
  std::string why_unknown;
};

class DrawLister {
 public:
  DrawLister(const FrameFile& file, const PixelQuery& query, Redo* redo)
      : file_(file),
        query_(query),
        redo_(redo),
        origins_(file),
        markers_(file),
        event_(file.prepare("SELECT call, marker, (SELECT pass FROM draw_rows WHERE event = ?1) "
                            "FROM events WHERE id = ?1")),
        covers_(file.prepare("SELECT coalesce(max(?2 - x BETWEEN 0 AND width - 1 AND ?3 - y "
                             "BETWEEN 0 AND height - 1), 1)"
                             " FROM written_rects WHERE event = ?1")) {}

  Json run(const Progress& progress) {
    std::vector<const ResourceChange*> writes = changes_of_image(origins_, query_.image());
    std::erase_if(writes, [&](const ResourceChange* change) {
      return change->is_copy() || change->kind == "tile" || !is_asked(change->event, {});
    });
    const auto go_together = [](const ResourceChange* a, const ResourceChange* b) {
      return a->event == b->event || (is_drawn(*a) && is_drawn(*b) && a->pass == b->pass);
    };
    for (const auto alike : writes | std::views::chunk_by(go_together)) {
      if (progress) progress("Following the pixel", alike.begin() - writes.begin(), writes.size());
      is_drawn(*alike.front()) ? add_pass(*alike.front()) : add_write(*alike.front());
    }
    return std::move(entries_);
  }

 private:
  static bool is_drawn(const ResourceChange& write) {
    return write.pass && write.kind.ends_with("target");
  }

  bool is_asked(uint64_t event, std::optional<uint64_t> command) const {
    const std::optional<Moment>& end = query_.moment;
    if (!end || event != end->event) return !end || event < end->event;
    return end->command ? command.value_or(0) < *end->command + end->after : end->after;
  }

  TexelAt texel_at(Moment moment, Redo* redo) {
    HeldImage held = held_image(origins_, moment, query_.image(), redo);
    if (!held.copy || !holds_pixel(*held.copy, query_)) return {.why_unknown = held.reason()};
    if (query_.format) read_as(*held.copy, *query_.format);
    if (std::exchange(blob_, held.copy->blob) != held.copy->blob || held.copy->bytes)
      sample_ = checkpoint_bytes(file_, *held.copy, query_.sample);
    return {read_step(*held.copy, sample_, query_), std::move(held.provenance)};
  }

  Json& add(uint64_t event, std::string_view kind, const std::optional<PixelStep>& before,
            const std::optional<PixelStep>& after) {
    event_.with(event).step();
    const auto value = [](const std::optional<PixelStep>& step) {
      return step ? value_json(*step) : Json();
    };
    const auto bytes = [](const std::optional<PixelStep>& step) {
      return step ? Json(hex_text(step->bytes)) : Json();
    };
    const std::optional<PixelStep>& known = after ? after : before;
    return entries_.emplace_back(
        Json{{"event", event},
             {"command", nullptr},
             {"call", event_.string(0)},
             {"kind", kind},
             {"pass", or_null(event_.optional<uint64_t>(2))},
             {"markers", markers_.path_names(event_.number<MarkerId>(1))},
             {"format", known ? Json(known->copy.format) : Json()},
             {"channels", known ? known->channels : ""},
             {"before", value(before)},
             {"after", value(after)},
             {"before_bytes", bytes(before)},
             {"after_bytes", bytes(after)},
             {"changed", before && after ? Json(differs(*before, *after)) : Json()},
             {"depth", nullptr},
             {"stencil", nullptr},
             {"fragments", Json::array()},
             {"source", "unknown"},
             {"replay", nullptr},
             {"note", nullptr}});
  }

  // A shader may write anywhere, so one that only could have is listed where it did.
  void add_write(const ResourceChange& write) {
    if (covers_.with(write.event, query_.x, query_.y).step() && covers_.integer(0) == 0) return;
    TexelAt before = texel_at({.event = write.event}, redo_);
    const TexelAt after = texel_at({.event = write.event, .after = true}, redo_);
    if (write.type == ResourceChange::Type::PossibleWrite && before.step && after.step &&
        !differs(*before.step, *after.step))
      return;
    if (after.provenance)
      (before.provenance ? *before.provenance : before.provenance.emplace())
          .join(*after.provenance);
    Json& entry = add(write.event, write.kind, before.step, after.step);
    entry["source"] = source_name(after.step.has_value(), before.provenance);
    entry["replay"] = provenance_json(before.provenance);
    if (!after.step) entry["note"] = after.why_unknown;
  }

  void add_pass(const ResourceChange& first) {
    Statement pass =
        file_.prepare("SELECT first_event, last_event, draws FROM passes WHERE id = ?");
    pass.with(first.pass).step();
    Redone<FollowedTexel> redone{.why_unknown = "finding the draw takes a runtime"};
    if (redo_) {
      const TexelPlace texel{static_cast<uint32_t>(query_.x), static_cast<uint32_t>(query_.y),
                             static_cast<uint32_t>(query_.sample)};
      redone = redo_->follow(first.event, region_of(origins_, query_.image()), texel);
    }
    if (!redone.value) {
      Json& entry = add(pass.number(1), "pass", texel_at({.event = pass.number(0)}, nullptr).step,
                        texel_at({.event = pass.number(1), .after = true}, nullptr).step);
      entry["fragments"] = nullptr;
      entry["note"] =
          text("the pass has {}; {}", count_text(pass.number(2), "draw"), redone.why_unknown);
      return;
    }
    CheckpointInfo like = image_like(origins_, first.event, query_.image());
    if (query_.format) read_as(like, *query_.format);
    for (const DrawOverTexel& draw : redone.value->draws) {
      if (is_asked(draw.event, draw.command)) add_draw(draw, like, redone.provenance);
    }
  }

  static Json fragment_json(const Fragment& fragment, const CheckpointInfo& like, bool is_integer) {
    Json output;
    for (const double value : fragment.output) output.push_back(number_json(value, is_integer));
    const std::optional<PixelStep> after = lone_texel(like, fragment.after);
    return {{"primitive", or_null(fragment.primitive)},
            {"instance", or_null(fragment.instance)},
            {"depth", fragment.depth ? number_json(*fragment.depth, false) : Json()},
            {"front_facing", fragment.front_facing},
            {"result", result_name(fragment.result)},
            {"output", output},
            {"after", after ? value_json(*after) : Json()}};
  }

  void add_draw(const DrawOverTexel& draw, const CheckpointInfo& like,
                const Provenance& provenance) {
    const std::optional<PixelStep> after = lone_texel(like, draw.after.bytes);
    Json& entry = add(draw.event, "draw", lone_texel(like, draw.before.bytes), after);
    entry["command"] = or_null(draw.command);
    if (draw.after.depth)
      entry["depth"] = {
          {"before", draw.before.depth ? number_json(*draw.before.depth, false) : Json()},
          {"after", number_json(*draw.after.depth, false)}};
    if (draw.after.stencil)
      entry["stencil"] = {{"before", or_null(draw.before.stencil)}, {"after", *draw.after.stencil}};
    if (!draw.fragments) entry["fragments"] = nullptr;
    for (const Fragment& fragment : draw.fragments.value_or(std::vector<Fragment>()))
      entry["fragments"].push_back(fragment_json(fragment, like, after && after->integer));
    entry["source"] = source_name(true, provenance);
    entry["replay"] = provenance_json(provenance);
    if (!draw.note.empty()) entry["note"] = draw.note;
  }

  const FrameFile& file_;
  const PixelQuery& query_;
  Redo* redo_;
  Origins origins_;
  MarkerTree markers_;
  Statement event_, covers_;
  std::string blob_;
  Bytes sample_;
  Json entries_ = Json::array();
};

}  // namespace

std::string_view result_name(FragmentResult result) {
  constexpr std::array kNames{
      "passed",       "culling", "scissor", "sample_mask", "discard", "discard_or_sample_mask",
      "depth_bounds", "stencil", "depth",   "unknown"};
  return kNames.at(std::to_underlying(result));
}

Json pixel_draws_json(const FrameFile& file, const PixelQuery& query, Redo* redo,
                      const Progress& progress) {
  return DrawLister(file, query, redo).run(progress);
}

}  // namespace fp
