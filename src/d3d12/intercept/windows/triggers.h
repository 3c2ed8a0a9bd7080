// Notices the capture key and the file that `frameproof trigger` leaves.
#pragma once

namespace fp::standin {

// At each Present, and only while the tool is active.
void poll_triggers() noexcept;

}  // namespace fp::standin
