// Shaders whose results depend on the order of threads, for planted_orders.cpp. One thread does the
// work, so that a constant can stand for another order.
// compile: log_four cs_5_1
// compile: log_four_dxil cs_6_0
// compile: paint_and_log ps_5_1

cbuffer Arguments : register(b0) {
  uint value;
  uint index;
};

RWStructuredBuffer<uint> tickets : register(u1);
RWStructuredBuffer<uint2> entries : register(u3);

// The low byte of `index` only changes the order. The next byte changes the records.
void log_entry(uint number) {
  uint ticket;
  InterlockedAdd(tickets[0], 1, ticket);
  number ^= index & 3;
  entries[ticket % 4] = uint2(number + (index >> 8 & 255), 10 * number);
}

[numthreads(1, 1, 1)]
void log_four() {
  for (uint number = 0; number < 4; ++number) log_entry(number);
  tickets[1] = value;
}

[numthreads(1, 1, 1)]
void log_four_dxil() {
  for (uint number = 0; number < 4; ++number) log_entry(number);
  tickets[1] = value;
}

uint4 paint_and_log(float4 at : SV_Position) : SV_Target {
  if (at.x < 1 && at.y < 1) log_entry(0);
  return value;
}
