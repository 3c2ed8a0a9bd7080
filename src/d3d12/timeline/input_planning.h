// Plans the calls that take their arguments from buffers: reads their records, and copies them.
#pragma once

#include "d3d12/timeline/planning.h"

namespace fp {

class InputPlanning {
 public:
  // `run_so_far` runs all before the current call, or says that it cannot.
  InputPlanning(Planning& at, std::function<bool()> run_so_far)
      : at_(at), run_so_far_(std::move(run_so_far)) {}

  void reach_through_records(const api::Call& call, Accesses& reached);
  void want_inputs(const std::vector<Access>& accesses);
  // What a driver says of a structure's size differs from one driver to the next.
  void after_build(const api::Call& call, std::vector<Access> named);
  // The driver uses the buffer as scratch memory.
  void scribble(uint64_t address);

 private:
  std::expected<Bytes, std::string> read_now(uint64_t address, uint64_t size);

  Planning& at_;
  std::function<bool()> run_so_far_;
};

}  // namespace fp
