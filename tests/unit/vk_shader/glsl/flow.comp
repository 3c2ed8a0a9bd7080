#version 460
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Results { uvec4 results[]; };
struct Tally { uint steps; uint seen[4]; };
const uint kPrimes[] = {2, 3, 5, 7, 11, 13, 17, 19};

uint collatz(uint n, inout Tally tally) {
  for (uint peak = n;; ++tally.steps) {
    if (n == 1) return peak;
    ++tally.seen[n % 4];
    if (n % 2 == 0) {
      n /= 2;
      continue;
    }
    peak = max(peak, n = 3 * n + 1);
  }
}

void main() {
  const uint id = gl_GlobalInvocationID.x;
  Tally tally = Tally(0, uint[](0, 0, 0, 0));
  const uint peak = collatz(id + 1, tally);
  uint picked = 0;
  switch (id) {
    case 1: picked = 100;
    case 2: picked += 10; break;
    default: picked = kPrimes[id];
  }
  results[id] = uvec4(tally.steps, peak, tally.seen[3], picked + 1000 * gl_NumWorkGroups.x);
}
