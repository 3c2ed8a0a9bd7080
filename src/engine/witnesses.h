// Holds what the CPU left at single places to the live run's bytes.
#pragma once

#include "engine/stretches.h"

namespace fp {

// As `events` leave the place. It fills in `live` and `agrees`, or else `note`, and joins the
// verdict into `provenance`.
void hear_witness(Stretches& stretches, EventSpan events, Witness& witness, double allowed_share,
                  Provenance& provenance);

}  // namespace fp
