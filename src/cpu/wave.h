// Runs up to 64 threads of one shader in lockstep. They make one of the GPU's waves, or several.
//
// Blocks run in their order, each for the lanes that wait at it. So lanes that part at a branch run
// together again from the first block that both reach, and none starts a loop's next round early.
#pragma once

#include <chrono>
#include <unordered_map>

#include "cpu/watcher.h"
#include "model/invocation.h"

namespace fp::cpu {

// docs/cpu.md states it.
constexpr uint64_t kMostSteps = uint64_t{1} << 28;

// What holds for all threads of one draw or dispatch.
struct Call {
  Bindings* bindings = nullptr;
  Watcher* watcher = nullptr;
  bool on_one_thread = false;
  uint32_t wave_size = 32;
  uint32_t filter_bits = 8;               // Of the fraction of a place between two texels.
  std::array<uint32_t, 3> first_group{};  // Of a dispatch.
  std::chrono::duration<double> time_limit{120};
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  uint64_t serial = next_serial();

  bool may_share_out(const Shader* shader) const {
    return !watcher && !on_one_thread && !(shader && shader->shows_order);
  }
  bool is_late() const { return std::chrono::steady_clock::now() - start > time_limit; }
  // Throws an Error for an unknown answer if it is.
  void check_time() const;
};

// Where each lane finds rows that it shares with others.
struct ShelfPlace {
  std::array<uint32_t*, kLanes> first{};
  // If set, each lane's entries are these rows of `first`, and not those that follow each other.
  std::array<const uint32_t*, kLanes> indices{};
  uint32_t stride = 0;
  uint32_t entries = 0;
};

// What only some stages can do.
class StageHost {
 public:
  virtual ~StageHost() = default;

  virtual void emit(const Wave&, uint32_t /*stream*/, Mask /*lanes*/) {}
  virtual void cut(uint32_t /*stream*/, Mask /*lanes*/) {}
  virtual uint32_t evaluate(uint32_t /*lane*/, uint32_t /*location*/, ir::Evaluation,
                            uint32_t /*first*/, uint32_t /*second*/) {
    return 0;
  }
  virtual void dispatch_mesh(std::array<uint32_t, 3> /*groups*/, ByteView /*payload*/) {}
};

// Its methods throw an Error for an unknown answer at what cannot be run, and past the limits.
class Wave {
 public:
  enum class Stop : uint8_t { Ended, AtBarrier, Yielded };

  // It clears the shelves, the memory and the host. The call must outlive all that follows.
  void load(const Shader& shader, size_t function, const Call& call);
  // With the systems and inputs filled in. Helpers only serve derivatives.
  void start(Mask lanes, Mask helpers = 0);
  Stop run();
  // Starts it and runs it to its end.
  void run_all(Mask lanes, Mask helpers = 0);

  Row& system(ir::System which) { return rows_[kSystemRows + std::to_underlying(which)]; }
  const Row& system(ir::System which) const {
    return rows_[kSystemRows + std::to_underlying(which)];
  }
  Row& input(uint32_t location) { return rows_[kInputRows + location]; }
  const Row& input(uint32_t location) const { return rows_[kInputRows + location]; }
  const Row& output(uint32_t location) const { return rows_[kOutputRows + location]; }
  Row& row(ir::Value value) { return rows_[program_->row_of[value]]; }
  const Row& row(ir::Value value) const { return rows_[program_->row_of[value]]; }
  const Row& row_at(uint32_t index) const { return rows_[index]; }
  uint64_t bits(ir::Value value, uint32_t lane) const {
    return module()[value].width == ir::Width::Wide ? row(value).wide(lane) : row(value)[lane];
  }
  ShelfPlace& shelf(ir::Shelf which) { return shelves_[std::to_underlying(which)]; }
  // Empty if it lies outside.
  std::optional<uint32_t> location_of(const ir::Op& op, uint32_t lane) const;

  const Shader& shader() const { return *shader_; }
  const ir::Module& module() const { return shader_->module; }
  const Program& program() const { return *program_; }
  uint32_t wave_size() const { return wave_size_; }
  Mask helpers() const { return helpers_; }
  uint32_t block() const { return block_; }
  Invocation invocation(uint32_t lane) const;

  struct Handle {
    const View* view = nullptr;
    uint32_t resource = 0;
    uint32_t index = 0;
  };
  Handle handle(ir::Value value, uint32_t lane) const;

  std::span<uint8_t> group_memory;
  ByteView payload;
  StageHost* host = nullptr;

 private:
  friend class Accessor;

  // False at a barrier.
  bool run_steps(std::span<const Step> steps);
  void run_other(const Step& step, const ir::Op& op, Row* result);
  void leave_block();
  bool go_round();
  void discard(Mask lanes);
  void make_handles(const ir::Op& op, Row& result);
  void use_stage(const ir::Op& op, Row& result);
  void use_shelf(const ir::Op& op, Row& result);
  void read_across(const ir::Op& op, Row& result) const;
  void reduce_across(const ir::Op& op, Row& result) const;

  const Shader* shader_ = nullptr;
  const Program* program_ = nullptr;
  const Call* call_ = nullptr;
  Watcher* stepper_ = nullptr;
  std::pair<uint64_t, uint64_t> loaded_;  // The serials of the program and the call.
  uint32_t wave_size_ = 0;
  std::vector<Row> rows_;
  Bytes private_memory_;
  std::array<ShelfPlace, ir::kShelves> shelves_;
  std::vector<Handle> handles_;
  std::unordered_map<uint64_t, uint32_t> handle_places_;

  std::vector<Mask> waiting_;  // At each block.
  uint32_t block_ = 0;
  size_t next_step_ = 0;
  Mask active_ = 0;
  Mask alive_ = 0;
  Mask helpers_ = 0;
  uint64_t steps_ = 0;
  uint64_t rounds_ = 0;
};

// Runs an operation that reaches a variable or a resource.
void access_memory(Wave& wave, ir::Value value, Row* result);

// Where Direct3D's standard pattern has it, in sixteenths from the pixel's centre.
std::array<int8_t, 2> standard_position(uint32_t samples, uint32_t index);

}  // namespace fp::cpu
