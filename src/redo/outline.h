// What every API knows of a stretch, once that is a list of works which can each run alone.
#pragma once

#include "model/action.h"
#include "model/probing.h"

namespace fp::redo {

// Vertices that lie past this are left out.
constexpr uint64_t kMostVertexBytes = 256 * kMiB;

// How many of the works have run by then. Each has an `event` and a `command`.
size_t works_before(const auto& works, Moment moment) {
  const auto has_run = [&](const auto& work) {
    if (work.event != moment.event) return work.event < moment.event;
    if (moment.command && !work.command)
      unknowable("the commands of event {} are not known", work.event);
    return moment.command ? *work.command < *moment.command + moment.after : moment.after;
  };
  return std::ranges::partition_point(works, has_run) - works.begin();
}

// The draw that the moment names. Throws an Error if there is none.
size_t draw_at(const auto& works, Moment moment) {
  moment.after = false;
  const size_t index = works_before(works, moment);
  if (index == works.size() || works[index].event != moment.event || !works[index].is_draw())
    unknowable(
        "event {} drew nothing: it is predicated away, has no commands, or cannot be replayed",
        moment.event);
  return index;
}

struct OutlinedWork {
  uint64_t event = 0;
  std::optional<uint64_t> command;
  ActionKind kind{};
  bool puts_back = false;         // It only puts bytes of the live run in place.
  bool has_side_effects = false;  // Its shaders or its stream output write.

  bool is_draw() const { return kind == ActionKind::Draw; }
  bool runs_shaders() const { return is_draw() || kind == ActionKind::Dispatch; }
};

// A back end derives from it, to keep what it needs to run each work.
struct Outline {
  virtual ~Outline() = default;

  size_t works_before(Moment moment) const { return redo::works_before(works, moment); }
  size_t draw_at(Moment moment) const { return redo::draw_at(works, moment); }
  // Whether later works may depend on what it does.
  bool matters_beyond_targets(size_t work) const {
    return !works[work].is_draw() || works[work].has_side_effects || reads_its_targets;
  }

  std::vector<OutlinedWork> works;
  StretchNeeds needs;
  std::vector<Region> written;
  bool reads_its_targets = false;
  std::vector<Supply> supplies;
};

}  // namespace fp::redo
