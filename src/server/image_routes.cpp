// The routes about images and their pixels.
#include "inspect/overlay_image.h"
#include "inspect/pixel_draws.h"
#include "inspect/reading_formats.h"
#include "inspect/texel_image.h"
#include "server/question.h"

namespace fp {
namespace {

constexpr size_t kTexelBytes = 16;

// Keeps the texel at the middle of each block, so every value is still an exact one.
void shrink(TexelImage& image, uint64_t longest_side) {
  const uint64_t side = std::max(image.width, image.height);
  if (side <= longest_side) return;
  const uint64_t width = std::max<uint64_t>(image.width * longest_side / side, 1);
  const uint64_t height = std::max<uint64_t>(image.height * longest_side / side, 1);
  Bytes rgba(width * height * kTexelBytes);
  for (uint64_t y = 0; y < height; ++y) {
    const uint64_t row = (2 * y + 1) * image.height / (2 * height);
    for (uint64_t x = 0; x < width; ++x) {
      const uint64_t from = row * image.width + (2 * x + 1) * image.width / (2 * width);
      std::memcpy(&rgba[(y * width + x) * kTexelBytes], &image.rgba[from * kTexelBytes],
                  kTexelBytes);
    }
  }
  image.width = static_cast<uint32_t>(width);
  image.height = static_cast<uint32_t>(height);
  image.rgba = std::move(rgba);
}

ViewReply list_formats(Question& question) {
  Origins origins(question.file());
  const CheckpointInfo copy =
      question.optional("resource")
          ? image_like(origins, question.required_moment().event, question.image())
          : question.held().copy.value();
  return json_reply({{"viewed_as", copy.viewed_as}, {"family", typed_formats(copy)}});
}

ViewReply find_image(Question& question) {
  Origins origins(question.file());
  return json_reply(held_image_json(
      held_image(origins, question.required_moment(), question.image(), question.redo())));
}

ViewReply read_image(Question& question) {
  const HeldImage held = question.known_image();
  const CheckpointInfo& copy = *held.copy;
  TexelImage image = decode_image(question.file(), copy, held.z, question.number("sample"));
  if (const std::optional<uint64_t> fit = question.optional("fit")) shrink(image, *fit);
  return binary_reply(image.rgba, "Frameproof-Image",
                      {{"width", image.width},
                       {"height", image.height},
                       {"type", image.type == TexelType::Float32  ? "float32"
                                : image.type == TexelType::Uint32 ? "uint32"
                                                                  : "int32"},
                       {"format", copy.format},
                       {"channels", image.channels},
                       {"srgb", image.srgb},
                       {"depth", image.depth},
                       {"source", source_name(true, held.provenance)},
                       {"replay", provenance_json(held.provenance)}});
}

ViewReply read_overlay(Question& question) {
  Origins origins(question.file());
  const Redone<Bytes> marks = draw_overlay(
      origins, overlay_named(question.required<std::string>("kind")), question.required_moment(),
      question.image(), question.number("sample"), question.redo());
  if (!marks.value) unknowable("the overlay is unknown: {}", marks.why_unknown);
  return binary_reply(*marks.value, "Frameproof-Replay", provenance_json(marks.provenance));
}

ViewReply follow_pixel(Question& question) {
  const PixelQuery query = question.pixel();
  const bool by_draws = question.number("draws") != 0;
  Json json = pixel_history_json(
      pixel_history(question.file(), query, by_draws ? nullptr : question.redo()));
  if (by_draws) json["draws"] = pixel_draws_json(question.file(), query, question.redo());
  return json_reply(json);
}

}  // namespace

Routes image_routes() {
  return {{"GET /api/image", read_image},
          {"GET /api/held", find_image},
          {"GET /api/formats", list_formats},
          {"GET /api/overlay", read_overlay},
          {"GET /api/pixel", follow_pixel}};
}

}  // namespace fp
