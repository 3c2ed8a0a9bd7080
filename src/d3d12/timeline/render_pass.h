// What a render pass does to each plane that it binds.
#pragma once

#include "d3d12/api/call.h"
#include "d3d12/timeline/access.h"

namespace fp {

struct RenderPassPlanes {
  std::vector<Access> targets;    // One that the pass has no access to is not written.
  std::vector<Access> cleared;    // By its beginning.
  std::vector<Access> discarded;  // Those that are undefined once it ends.
  std::vector<Access> resolved;   // What its end resolves into.
};

// `begin` is a BeginRenderPass, and `views` are those that stand before it on its tape.
RenderPassPlanes planes_of(const api::Call& begin, std::span<const Descriptor> views,
                           Objects& objects);

// Those of `views` that it binds for drawing, as OMSetRenderTargets would take them. The rest take
// no slot.
std::vector<Descriptor> bound_views(const api::Call& begin, std::span<const Descriptor> views);

// Whether it keeps planes in the GPU's local memory for the next pass, with no work in between.
bool hands_planes_on(const api::Call& begin);

}  // namespace fp
