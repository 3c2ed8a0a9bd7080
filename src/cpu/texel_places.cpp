#include "cpu/texel_places.h"

#include <emmintrin.h>

namespace fp::cpu {

F4 border_colour(const Codec& codec, const Sampler& sampler) {
  F4 colour = as_floats(sampler.border);
  if (codec.is_integer() && !sampler.border_is_integer)
    colour = as_floats(std::bit_cast<U4>(_mm_cvttps_epi32(colour)));
  if (codec.type <= ChannelType::Snorm)
    colour = clamped(colour, codec.type == ChannelType::Snorm ? -1 : 0, 1);
  for (const uint32_t channel : Lanes{~codec.channels & 0xf})
    colour[channel] = as_floats(codec.absent)[channel];
  return colour;
}

FaceTexel across_seam(const Level& level, FaceTexel texel) {
  const Face& face = kFaces[texel.face];
  const auto across = [](int32_t at, uint32_t size) {
    return at < 0 ? -1.00001F
           : std::cmp_greater_equal(at, size)
               ? 1.00001F
               : static_cast<float>(2 * at + 1) / static_cast<float>(size) - 1;
  };
  Vector direction;
  direction[face.major] = texel.face % 2 ? -1 : 1;
  direction[face.u] = face.u_sign * across(texel.x, level.width);
  direction[face.v] = face.v_sign * across(texel.y, level.height);
  const uint32_t other = face_for(direction);
  const Vector place = on_face(kFaces[other], direction);
  const auto index = [](float at, uint32_t size) {
    return std::clamp<int32_t>(static_cast<int32_t>(at * static_cast<float>(size)), 0, size - 1);
  };
  return {.face = other, .x = index(place[0], level.width), .y = index(place[1], level.height)};
}

}  // namespace fp::cpu
