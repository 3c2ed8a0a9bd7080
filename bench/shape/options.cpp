#include "shape/options.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"

namespace fp::bench {
namespace {

struct Setting {
  std::string_view name;
  uint32_t Options::* value;
  uint32_t least, most;
  bool scales;
  std::string_view meaning;
};

constexpr Setting kSettings[] = {
    {"draws", &Options::draws, 1, 1'000'000, true, "in a frame"},
    {"passes", &Options::passes, 1, 10'000, true, "in a frame"},
    {"lists", &Options::lists, 1, 10'000, true, "in a frame"},
    {"copies", &Options::copies, 8, 10'000'000, true, "descriptors copied in a frame"},
    {"resources", &Options::resources, 5, 1'000'000, true, "textures and meshes"},
    {"data", &Options::data, 0, 100'000, true, "MiB in them; with 0, each is as small as can be"},
    {"scale", &Options::scale, 1, 100, false, "multiplies the six above"},
    {"threads", &Options::threads, 1, 64, false, "that record the lists"},
    {"target", &Options::target, 16, 4096, false, "the targets' width and height"},
    {"frames", &Options::frames, 1, 10'000'000, false, "to run"},
    {"capture", &Options::capture, 0, 10'000'000, false, "the frame to ask a capture of, from 1"},
    {"light", &Options::light, 0, 1, false, "1: the same calls, but no draw has an instance"},
    {"bindless", &Options::bindless, 0, 1, false,
     "1: one table, compute, and targets that share memory"},
    {"splits", &Options::splits, 0, 100'000, false, "indirect commands that the GPU writes"},
    {"aliases", &Options::aliases, 0, 100'000, false, "more targets, which share memory"},
    {"readback", &Options::readback, 0, 1, false, "1: then time a plain copy of all the data"},
    {"headless", &Options::headless, 0, 1, false,
     "1: with Vulkan, present to no display, if it can"},
    {"paced", &Options::paced, 0, 1, false, "1: around each frame, print `ready` and read a line"},
};

std::string usage() {
  std::string lines = "Usage: game [NAME=NUMBER]...";
  for (const Setting& setting : kSettings) {
    lines += text("\n  {:<18}{}", text("{}={}", setting.name, Options{}.*setting.value),
                  setting.meaning);
  }
  return lines;
}

void read_word(std::string_view word, Options& options) {
  const std::string_view name = word.substr(0, word.find('='));
  const Setting* const setting = std::ranges::find(kSettings, name, &Setting::name);
  if (setting == std::end(kSettings)) bad_input("there is no setting '{}'\n{}", name, usage());
  const std::string_view digits = word.substr(std::min(name.size() + 1, word.size()));
  uint32_t& value = options.*setting->value;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc{} || end != digits.end() || value < setting->least ||
      value > setting->most) {
    bad_input("{} must be a number from {} to {}, not '{}'", name, setting->least, setting->most,
              digits);
  }
}

}  // namespace

Options read_options(std::span<char* const> words) {
  Options options;
  for (const char* word : words) read_word(word, options);
  for (const Setting& setting : kSettings) {
    if (setting.scales && (options.*setting.value *= options.scale) > setting.most)
      bad_input("scale={} makes {} more than {}", options.scale, setting.name, setting.most);
  }
  if (options.lists > options.passes || options.passes > options.draws) {
    bad_input("each list needs a pass and each pass a draw, but lists={}, passes={} and draws={}",
              options.lists, options.passes, options.draws);
  }
  if (options.capture > options.frames)
    bad_input("capture={} is past the last frame, {}", options.capture, options.frames);
  return options;
}

std::string options_json(const Options& options) {
  std::string members;
  for (const Setting& setting : kSettings)
    members +=
        text("{}\"{}\": {}", members.empty() ? "" : ", ", setting.name, options.*setting.value);
  return "{" + members + "}";
}

}  // namespace fp::bench
