// A ticket that one shader of a library hands to another.
// compile: rays lib_6_6 -Qstrip_reflect

struct Payload {
  uint ticket;
};

RWByteAddressBuffer tickets : register(u0);
RWStructuredBuffer<uint> found : register(u1);

[shader("raygeneration")]
void start() {
  Payload payload = {0};
  CallShader(0, payload);
  found[0] = payload.ticket;
}

[shader("callable")]
void take(inout Payload payload) { tickets.InterlockedAdd(0, 1, payload.ticket); }
