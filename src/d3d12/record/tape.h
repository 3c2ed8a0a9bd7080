// The calls of one recording of a command list.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "format/byte_stream.h"
#include "model/range_map.h"

namespace fp {

namespace record {
struct TapeSkim;
}

// What rules have brought into a copy of a tape.
struct TapeEdits {
  std::vector<std::string> rules;                 // Those that changed its submission.
  std::vector<std::shared_ptr<const void>> kept;  // The tool's objects that it names.
  std::vector<std::function<void()>> when_run;    // On another thread.
};

// Only the recording thread touches it until it is closed. After that it never changes, and queues
// may share it; Reset then starts a new one, or clears this one if nothing else holds it.
struct Tape {
  // Encoded calls. The first is Reset, with the initial pipeline; a list's creation counts as one.
  // ExecuteBundle is followed by the bundle's calls, its Reset as a SetPipelineState if that named
  // a pipeline, and then by the bundle's Close.
  ByteWriter calls;
  // What outlasts the list, as calls: those that can leave a resource in another state (barriers,
  // copies to textures, discards, and the sample positions that a barrier on depth depends on), and
  // once it is closed, the markers that it ends for earlier lists and those that it leaves open.
  ByteWriter effects;
  std::vector<size_t> query_calls;  // Where those start in `calls` that begin or resolve queries.
  // A marker may span lists. This one ends so many that earlier lists began, and then leaves those
  // open whose BeginEvent lies at these places.
  size_t ended_markers = 0;
  std::vector<Range> open_markers;
  bool builds = false;  // It builds or copies an acceleration structure.
  bool closed = false;  // Close succeeded.
  // Calls may be missing: the list gave out an interface that is not taped, or taping failed.
  bool incomplete = false;

  mutable std::mutex skim_mutex;
  mutable std::shared_ptr<const record::TapeSkim> skim;  // Once a capture has needed it.
  std::shared_ptr<TapeEdits> edits;  // Null unless it is such a copy, which no real list has.

  // While no capture runs, only its effects are of interest.
  bool is_plain() const { return closed && !incomplete && !builds; }

  void end_marker() {
    if (open_markers.empty()) {
      ++ended_markers;
    } else {
      open_markers.pop_back();
    }
  }

  void forget_places() {
    effects.clear();
    query_calls.clear();
    open_markers.clear();
    ended_markers = 0;
  }
};

}  // namespace fp
