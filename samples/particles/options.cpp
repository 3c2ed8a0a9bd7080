#include "options.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <limits>
#include <optional>

namespace particles {
namespace {

template <typename T>
std::optional<T> number_in(std::string_view text, T least, T most) {
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !(value >= least && value <= most)) return {};
  return value;
}

auto whole_number_from(uint32_t least) {
  return [least](std::string_view text) {
    return number_in(text, least, std::numeric_limits<uint32_t>::max());
  };
}

std::optional<double> parse_step(std::string_view text) { return number_in(text, 0.0001, 1.0); }

std::optional<Size> parse_size(std::string_view text) {
  const size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos) return {};
  const auto width = number_in(text.substr(0, cross), 16u, 8192u);
  const auto height = number_in(text.substr(cross + 1), 16u, 8192u);
  if (!width || !height) return {};
  return Size{*width, *height};
}

std::optional<std::filesystem::path> parse_folder(const std::string& text) {
  std::error_code unreadable;
  if (!is_directory(CLI::to_path(text), unreadable)) return {};
  return CLI::to_path(text);
}

std::optional<std::filesystem::path> parse_output(const std::string& text) {
  std::filesystem::path file = CLI::to_path(text);
  std::error_code unreadable;
  if (_wcsicmp(file.extension().c_str(), L".png") != 0 || is_directory(file, unreadable) ||
      !is_directory(absolute(file).parent_path(), unreadable)) {
    return {};
  }
  return file;
}

}  // namespace

std::expected<Options, int> parse_options(int argc, const wchar_t* const* argv) {
  Options options;
  CLI::App app("Fire, sparks and fireworks in a stone circle, with Direct3D 12.", "particles");
  app.allow_windows_style_options(false);  // Under Wine, paths start with a slash.
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return "particles: " + std::string(error.what()) + "\n";
  });
  const auto add = [&](const std::string& flag, const char* type, auto& value, auto parse,
                       const std::string& wanted, const char* help) {
    const auto store = [=, &value](const std::string& text) {
      const auto parsed = parse(text);
      if (!parsed) throw CLI::ValidationError(flag, "'" + text + "' is not " + wanted);
      value = *parsed;
    };
    return app.add_option_function<std::string>(flag, store, help)->type_name(type);
  };

  CLI::Option* frames = add("--frames", "N", options.frames, whole_number_from(1),
                            "a whole number from 1 to 4294967295", "Exit after N frames");
  add("--seed", "N", options.seed, whole_number_from(0), "a whole number from 0 to 4294967295",
      "Choose another show (default 1)");
  add("--size", "WxH", options.size, parse_size,
      "a size such as 960x540, with sides from 16 to 8192", "The picture's size (default 960x540)");
  add("--emitters", "N", options.emitters, whole_number_from(0), "a whole number from 0 to 256",
      "Emitters alive at once, up to 256 (default 22)");
  add("--step", "SECONDS", options.step, parse_step, "a number of seconds from 0.0001 to 1",
      "The fixed time step (default 1/30)");
  add("--screenshot", "FILE.png", options.screenshot, parse_output,
      "a .png file in a folder that exists", "Save the last frame")
      ->needs(frames);
  add("--shaders", "FOLDER", options.shader_folder, parse_folder, "a folder that exists",
      "Use the .dxbc files there, and reload them when they change");
  app.add_flag("--stats", options.statistics, "Print a line of JSON about each frame's emitters");
  app.add_flag("--no-cull{false}", options.cull, "Draw emitters outside the frustum too");
  app.add_flag("--race", options.race, "Let thread order decide which particles respawn");
  app.add_flag("--bug", options.bug, "Get one constant wrong, to practise finding it");
  app.add_flag("--nan", options.nan, "Let one constant overflow, so that a shader makes NaNs");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return std::unexpected(app.exit(error) == 0 ? 0 : kBadUsage);
  }
  return options;
}

}  // namespace particles
