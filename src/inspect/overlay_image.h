// Asks for a draw's overlay, and lays it over a picture of its target.
#pragma once

#include "inspect/held_image.h"
#include "inspect/picture.h"

namespace fp {

// highlight, wireframe, depth, stencil or overdraw. Throws an Error for any other name.
Overlay overlay_named(const std::string& name);

// Throws an Error unless the event draws to that image. Without `redo` it is unknown.
Redone<Bytes> draw_overlay(Origins& origins, Overlay kind, Moment draw, const ImageSlice& image,
                           uint64_t sample, Redo* redo);

// `marks` has a byte for each of its pixels.
void paint_overlay(Picture& picture, Overlay kind, ByteView marks);

}  // namespace fp
