// Checks the resource states, residency, copies and queries of every list that reaches the system's
// runtime, the tool's lists included. It shares no code with the tool. A broken rule ends the
// program with a message.
#pragma once

namespace scenes {

// It patches the runtime's tables of methods, which works on Wine's runtime only. With the
// variable FRAMEPROOF_TEST_RUNTIME set, it does nothing.
void start_state_checker();

unsigned lists_accepted();

}  // namespace scenes
