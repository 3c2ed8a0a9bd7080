// The tools about images and their pixels.
#include "inspect/image_files.h"
#include "inspect/overlay_image.h"
#include "mcp/tool.h"
#include "store/staged_file.h"

namespace fp {
namespace {

constexpr uint64_t kUsualPictureSide = 1024, kLongestPictureSide = 2048;

HeldImage chosen_image(ToolCall& call) {
  Question& question = call.question;
  const auto has = [&](const char* name) { return question.optional(name).has_value(); };
  if (has("resource") && has("checkpoint")) bad_input("give resource or checkpoint, not both");
  if (!has("resource")) {
    for (const char* name : {"event", "after", "command", "mip", "slice", "plane", "overlay"}) {
      if (call.request.parameters.contains(name)) bad_input("{} goes with resource", name);
    }
  }
  if (!has("resource") && !has("checkpoint")) {
    const auto presented = list_checkpoints(question.file(), {.kind = "present"});
    if (presented.empty()) bad_input("this capture presents nothing; give resource or checkpoint");
    call.assume("checkpoint", std::to_underlying(presented.back().id));
  }
  call.assume_end();
  return question.known_image();
}

Json about_image(const HeldImage& held) {
  Json about = held_image_json(held);
  about.update({{"resource", held.copy->resource},
                {"resource_name", held.copy->resource_name},
                {"width", held.copy->width},
                {"height", held.copy->height},
                {"viewed_as", held.copy->viewed_as}});
  return about;
}

struct PictureWindow {
  uint64_t left = 0, top = 0, width = 0, height = 0;
  uint64_t step = 1;  // Each pixel is one texel of so many, in both directions.
};

PictureWindow asked_window(const Question& question, const CheckpointInfo& image) {
  PictureWindow window{.left = question.number("left"), .top = question.number("top")};
  if (window.left >= image.width || window.top >= image.height)
    bad_input("left and top must lie inside the image, which is {}x{}", image.width, image.height);
  window.width =
      std::min(question.optional("width").value_or(UINT64_MAX), image.width - window.left);
  window.height =
      std::min(question.optional("height").value_or(UINT64_MAX), image.height - window.top);
  const uint64_t fit = question.optional("fit").value_or(kUsualPictureSide);
  if (window.width == 0 || window.height == 0) bad_input("width and height must be at least 1");
  if (fit == 0 || fit > kLongestPictureSide)
    bad_input("fit must be from 1 to {}", kLongestPictureSide);
  window.step = align_up(std::max(window.width, window.height), fit) / fit;
  return window;
}

// `first_row` is that of a volume's slice.
Picture through_window(const Picture& whole, const PictureWindow& window, uint64_t first_row) {
  const auto pixels = [&](uint64_t texels) {
    return static_cast<uint32_t>(align_up(texels, window.step) / window.step);
  };
  Picture part{.width = pixels(window.width), .height = pixels(window.height)};
  for (uint64_t y = 0; y < window.height; y += window.step) {
    for (uint64_t x = 0; x < window.width; x += window.step) {
      const uint8_t* const from =
          &whole.rgb.at(((first_row + window.top + y) * whole.width + window.left + x) * 3);
      part.rgb.insert(part.rgb.end(), from, from + 3);
    }
  }
  return part;
}

ToolAnswer show_image(ToolCall& call) {
  Question& question = call.question;
  const auto overlay = question.optional<std::string>("overlay");
  if (overlay && !question.optional("event") && !question.optional("after"))
    bad_input("overlay goes with resource, and a draw as after");
  const HeldImage held = chosen_image(call);
  const CheckpointInfo& copy = *held.copy;
  const uint64_t sample = question.number("sample");
  const PictureWindow window = asked_window(question, copy);
  Picture picture =
      through_window(make_picture(copy, checkpoint_bytes(question.file(), copy, sample)),
                     {.width = copy.width, .height = copy.height}, held.z * copy.height);
  Json about = about_image(held);
  if (overlay) {
    Origins origins(question.file());
    const Overlay kind = overlay_named(*overlay);
    const Redone<Bytes> marks = draw_overlay(origins, kind, question.required_moment(),
                                             question.image(), sample, question.redo());
    if (!marks.value) unknowable("the overlay is unknown: {}", marks.why_unknown);
    paint_overlay(picture, kind, *marks.value);
    about["overlay_replay"] = provenance_json(marks.provenance);
  }
  about.update({{"left", window.left}, {"top", window.top}, {"step", window.step}});
  return {std::move(about), encode_png(through_window(picture, window, 0))};
}

ToolAnswer save_image(ToolCall& call) {
  Question& question = call.question;
  const std::filesystem::path path = call.files.new_file(question.required<std::string>("name"));
  const HeldImage held = chosen_image(call);
  write_whole_file(path,
                   encode_for(question.file(), *held.copy, question.optional("sample"), path));
  Json about = about_image(held);
  about["path"] = path.string();
  return {std::move(about)};
}

ToolAnswer list_pixel_draws(ToolCall& call) {
  call.assume("draws", 1);
  return call.by_route("GET /api/pixel");
}

}  // namespace

std::vector<Tool> image_tools() {
  using enum ToolParameter::Type;
  const ToolParameters format = {
      {"format", Text, "For a typeless texture, the format to read it in, as R32_FLOAT"}};
  const ToolParameters image =
      ToolParameters{
          {"resource", Text, "A texture's id or name. It is as the frame left it, by default."},
          {"checkpoint", Count, "In place of resource: a saved image, as `overview` lists them"}} +
      moment_parameters() + part_parameters() + format;
  return {
      {.name = "image",
       .about = "Shows a texture as a PNG, at any event; with no arguments, the presented image. "
                "It is for looking: floats are clamped to 0..1, NaN is black, and depth is "
                "stretched, so ask `pixel` for values. The PNG's pixel (i, j) is the texel at "
                "x = left + i * step, y = top + j * step.",
       .parameters =
           image + ToolParameters{{"overlay", Text,
                                   "Marks the draw that `after` names: highlight, wireframe, "
                                   "depth, stencil or overdraw"},
                                  {"left", Count, "The first column to show (0)"},
                                  {"top", Count, "The first row to show (0)"},
                                  {"width", Count, "How many columns (all)"},
                                  {"height", Count, "How many rows (all)"},
                                  {"fit", Count, "The PNG's longest side, up to 2048 (1024)"}},
       .answer = show_image},
      {.name = "pixel",
       .about = "Gives one texel's exact value after each pass (`history`), and each draw, clear "
                "and copy over it (`draws`), with every fragment's primitive, shader output, and "
                "the test that it failed. Use it to find the draw that made a pixel wrong.",
       .parameters = ToolParameters{{"resource", Text, "A texture's id or name", /*required=*/true},
                                    {"x", Count, "From 0 at the left", /*required=*/true},
                                    {"y", Count, "From 0 at the top", /*required=*/true},
                                    {"draws", Switch, "False leaves the draws out, and is quick"}} +
                     moment_parameters() + part_parameters() + format,
       .answer = list_pixel_draws},
      {.name = "save",
       .about = "Writes a texture, or a buffer's checkpoint, as a new file in the server's folder "
                "for output. A volume may be written whole, with the slice at `z`.",
       .parameters = ToolParameters{{"name", Text,
                                     "With no folder. It ends in .png, .exr, .dds, .npy or .raw.",
                                     /*required=*/true}} +
                     image,
       .answer = save_image,
       .writes = true}};
}

}  // namespace fp
