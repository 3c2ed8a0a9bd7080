#include "engine/witnesses.h"

#include "inspect/texel_error.h"

namespace fp {

void hear_witness(Stretches& stretches, EventSpan events, Witness& witness, double allowed_share,
                  Provenance& provenance) {
  if (!witness.note.empty()) return;
  const Place& place = *witness.use.place;
  const uint64_t size = witness.bytes.size();
  const Region region = witness.offset ? Region{place.resource, place.subresource, place.slice, 1}
                                       : Region{place.resource, 0, place.x, size};
  std::vector<TracedPart> parts = stretches.chains().checkpoints_after(events, region);
  // A call that changes nothing has no checkpoint, and an older copy stands for it.
  if (parts.empty())
    parts = stretches.chains().pieces_of({.event = events.last, .after = true}, region);
  if (parts.size() != 1 || !parts[0].copy || parts[0].region != region) {
    witness.note = "the capture does not hold what the live run left there";
    return;
  }
  const uint64_t first = witness.offset.value_or(0);
  witness.live = stretches.live_bytes(parts[0], {first, first + size});
  const bool is_exact = witness.live == witness.bytes;
  const double error =
      share_of_error(witness.format, witness.is_depth, witness.live, witness.bytes);
  witness.agrees = error <= allowed_share;
  if (provenance.agrees == false) return;
  provenance.agrees = witness.agrees;
  provenance.exact &= is_exact;
  provenance.error = std::max(provenance.error, error);
  if (parts[0].copy->type == ResourceChange::Type::Checkpoint)
    provenance.checkpoint = parts[0].copy->id;
}

}  // namespace fp
