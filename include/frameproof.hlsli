// Prints values from a shader that a `replace` rule puts into a replay. It needs shader model 5.1.
//
//   fp_print(thread, value);
//
// `thread` is a uint, uint2 or uint3 that tells the threads apart, or SV_Position. `value` has one
// to four floats, ints or uints. Both are evaluated more than once.
#ifndef FRAMEPROOF_HLSLI
#define FRAMEPROOF_HLSLI

// Each thread has records of its own, so no atomic is needed, and the order is the same every time.
cbuffer FpWindow : register(b0, space17476) {
  uint4 fp_first_thread;
  uint4 fp_threads;  // w: the records of each.
};
// Wine 10 puts every raw buffer into this space, whichever is asked for.
RWByteAddressBuffer fp_records : register(u8, space17476);
static uint fp_printed = 0;

void fp_store(uint3 thread, uint source_line, uint type, uint count, uint4 words) {
  uint3 at = thread - fp_first_thread.xyz;
  if (at.x >= fp_threads.x || at.y >= fp_threads.y || at.z >= fp_threads.z) {
    fp_records.Store4(0, uint4(thread, 1));
  } else if (fp_printed >= fp_threads.w) {
    fp_records.Store4(16, uint4(thread, 1));
  } else {
    uint index = (at.z * fp_threads.y + at.y) * fp_threads.x + at.x;
    uint offset = 32 * (1 + index * fp_threads.w + fp_printed);
    fp_records.Store4(offset, uint4(count, type, source_line, 0));
    fp_records.Store4(offset + 16, words);
    fp_printed += 1;
  }
}

// Wine's compiler cannot choose between overloads, so an initialiser list spreads each argument,
// and arithmetic tells its type: 0 for float, 1 for int and 2 for uint.
#define fp_print(thread, value)                                                         \
  do {                                                                                  \
    uint fp_t[] = {(thread), 0, 0};                                                     \
    uint fp_axes[] = {asuint(thread) * 0 + 1, 0, 0, 0};                                 \
    uint fp_w[] = {asuint(value), 0, 0, 0};                                             \
    uint fp_n[] = {asuint(value) * 0 + 1, 0, 0, 0};                                     \
    uint fp_one[] = {asuint((value) * 0 + 1)};                                          \
    bool fp_signed[] = {(value) * 0 - 1 < 0};                                           \
    fp_store(uint3(fp_t[0], fp_t[1], fp_axes[3] != 0 ? 0 : fp_t[2]), __LINE__,          \
             fp_one[0] != 1 ? 0 : (fp_signed[0] ? 1 : 2),                               \
             fp_n[0] + fp_n[1] + fp_n[2] + fp_n[3],                                     \
             uint4(fp_w[0], fp_w[1], fp_w[2], fp_w[3]));                                \
  } while (false)

#endif
