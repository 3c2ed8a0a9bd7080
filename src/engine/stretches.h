// Opens stretches of a capture, and supplies each with its inputs: the live run's bytes, or else
// those that redoing earlier work gives.
#pragma once

#include <set>
#include "engine/write_chains.h"
#include "inspect/buffer_contents.h"

namespace fp {

struct ReadyStretch {
  std::shared_ptr<Stretch> stretch;
  bool is_supplied = false;
  uint64_t first_redone = 0;
  std::set<std::string> doubts;
  std::set<Region> unknown_inputs;  // Zeroes stand for them.
  std::map<Region, Provenance> checked;
  uint64_t last_use = 0;
};

class Stretches {
 public:
  Stretches(const FrameFile& file, std::unique_ptr<Prober> prober)
      : prober_(std::move(prober)), buffers_(file), chains_(buffers_.origins()) {}

  WriteChains& chains() { return chains_; }
  // It lasts until the next trim().
  ReadyStretch& ready(EventSpan events, const Progress& progress);
  // `range` counts the part's own bytes.
  Bytes live_bytes(const TracedPart& part, Range range = {0, UINT64_MAX});
  // Between questions.
  void trim();

 private:
  struct RedoneInput {
    std::shared_ptr<const Bytes> bytes;
    Hash name;
  };

  ReadyStretch& open(EventSpan events);
  // Empty once it is supplied. Otherwise, those that must be supplied first.
  std::vector<EventSpan> supply(EventSpan events, ReadyStretch& into);
  void add_tiles(uint64_t event, const Region& region, std::vector<Supply>& supplies);
  void add_input(const StretchInput& input, const TracedPart& part, ReadyStretch& into,
                 std::vector<Supply>& supplies);

  std::unique_ptr<Prober> prober_;
  BufferContents buffers_;
  WriteChains chains_;
  std::map<EventSpan, ReadyStretch> open_;
  std::map<std::pair<uint64_t, Region>, RedoneInput> redone_;  // By the event that wrote it.
  uint64_t uses_ = 0;
};

// `buffers` must outlive the result.
LiveBytes live_bytes_in(BufferContents& buffers);

}  // namespace fp
