// NVIDIA's and AMD's libraries reach into the runtime's objects, and would crash on a wrapper. So
// they refuse one, as they do on another vendor's GPU, and the program falls back.
#pragma once

namespace fp::standin {

// Once, from DllMain. `must_refuse` is given the first argument of each call, which may be any
// number.
void guard_vendors(bool (*must_refuse)(void* object));

}  // namespace fp::standin
