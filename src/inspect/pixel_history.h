// Follows one texel through the contents and checkpoints of its resource.
#pragma once

#include "inspect/checkpoints.h"
#include "inspect/held_image.h"
#include "inspect/missing_write.h"
#include "inspect/origins.h"

namespace fp {

struct PixelQuery {
  ObjectId resource = ObjectId::None;
  uint64_t x = 0;
  uint64_t y = 0;
  uint64_t mip = 0;
  uint64_t slice = 0;  // Of an array, or of a volume.
  uint64_t plane = 0;
  uint64_t sample = 0;
  std::optional<Moment> moment;       // Only the step that holds the texel then.
  std::optional<std::string> format;  // To read every step in.

  ImageSlice image() const {
    return {.resource = resource, .mip = mip, .slice = slice, .plane = plane};
  }
};

struct PixelStep {
  CheckpointInfo copy;
  std::string call;                  // That of the copy's event.
  std::vector<std::string> markers;  // Around its whole pass, or else its event. Outermost first.
  std::string channels;              // As "RGBA". Empty if the format is not decoded.
  std::vector<double> value;         // One for each of `channels`.
  bool integer = false;
  Bytes bytes;                  // The texel's, or those of the block that holds it.
  std::optional<bool> changed;  // Empty for the first step.
  // The write that it shows, where that is neither its event's nor its pass's.
  std::optional<MissingWrite> writer;
  std::vector<MissingWrite> missing;  // Those since the step before, whose results no step shows.
};

struct PixelHistory {
  PixelQuery query;
  std::string resource_name;
  std::vector<PixelStep> steps;
  std::vector<MissingWrite> missing;  // Those after the last step.
  std::optional<std::string> format_note;
  // Of a query with a moment.
  std::optional<Provenance> provenance;
  std::string why_unknown;
};

// Throws an Error unless the texture has that texel and sample. Gives its name.
std::string require_pixel(const FrameFile& file, const PixelQuery& query);

// A wrong resource or coordinate throws an Error that gives the valid range.
PixelHistory pixel_history(const FrameFile& file, const PixelQuery& query, Redo* redo = nullptr);

// The parts of that, for one image. `sample` is one sample's bytes of a copy that holds the pixel.
bool holds_pixel(const CheckpointInfo& copy, const PixelQuery& query);
PixelStep read_step(const CheckpointInfo& copy, ByteView sample, const PixelQuery& query);
// One texel's bytes, read as those of `like`. Empty if there are none.
std::optional<PixelStep> lone_texel(CheckpointInfo like, const Bytes& bytes);
bool differs(const PixelStep& before, const PixelStep& after);
Json value_json(const PixelStep& step);

// The shortest text that gives the integer or 32-bit float back, or "NaN", "Infinity" or
// "-Infinity".
std::string channel_text(double value, bool integer);

// docs/commands.md has the keys.
Json pixel_history_json(const PixelHistory& history);

}  // namespace fp
