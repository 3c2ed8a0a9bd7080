// Runs a stretch from the live bytes before it, whole or in part, as often as questions need.
#pragma once

#include "base/error.h"
#include "d3d12/probe/bench_tape.h"

namespace fp::probe {

struct SuppliedStretch : FlatStretch {
  std::vector<Supply> supplies;
  std::vector<std::shared_ptr<const SuppliedStretch>> builds;
};

class Bench : private ReplayObserver {
 public:
  Bench(Timeline& timeline, ID3D12Device* device, const ReplayOptions& options)
      : objects_(timeline, device, *this, options), tape_(objects_) {}

  BenchObjects& objects() { return objects_; }
  BenchTape& tape() { return tape_; }
  const FlatStretch& stretch() const { return *stretch_; }

  // All else is about this one from now on.
  void stage(const std::shared_ptr<const SuppliedStretch>& stretch);

  // Until so many works have run as the program had them. It goes on from where it is, if it can.
  void run_to(size_t works);

  // Back to the start, for works that are then given in their order, some perhaps left out.
  void rewind();
  void run(size_t work, const DrawChange& change = {});
  // A draw that leaves nothing but in the targets of `change`. Its shaders' other writes are
  // undone.
  void try_draw(size_t work, const DrawChange& change, bool has_pixel_shader);

  Bytes read(const Region& region);
  // No bytes stand for zeroes. Both planes of multisampled depth must be written together.
  void write(std::vector<std::pair<Region, Bytes>> all, bool are_tiles = false);

 private:
  // Where a run of bytes on the bench came from.
  struct Held {
    Hash name;
    uint64_t shift = 0;
    bool operator==(const Held&) const = default;
  };

  void found(const Copy& copy, ByteView bytes) override { tape_.found(copy.id, bytes); }
  void unread(const Copy&, const std::string& why) override { unknowable("{}", why); }
  void unwritten(const Copy& copy, const std::string& why) override {
    unknowable("{}", not_put_back(copy, why));
  }

  void put_on(const std::shared_ptr<const SuppliedStretch>& stretch);
  void reach(size_t work);
  std::pair<RangeMap<Held>&, Range> held_in(const ResourceInfo& info, const Region& region);

  BenchObjects objects_;
  BenchTape tape_;
  std::shared_ptr<const SuppliedStretch> stretch_;
  std::optional<size_t> done_;  // Empty once works were changed or left out.
  size_t states_done_ = 0;
  bool has_run_ = false;
  std::map<std::pair<ObjectId, uint32_t>, RangeMap<Held>> held_;
  std::optional<size_t> kept_for_;
  std::vector<std::pair<Region, Bytes>> kept_;  // The side effects of that work, before it.
};

}  // namespace fp::probe
