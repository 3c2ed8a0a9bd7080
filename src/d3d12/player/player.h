// Puts taped calls and planned copies on command lists of the tool's own. A capture and its replay
// both run through here.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "d3d12/api/call.h"
#include "d3d12/interpret/action.h"
#include "d3d12/plan/sifting.h"
#include "d3d12/plan/summary.h"
#include "d3d12/player/transfers.h"

namespace fp {

// One call of ExecuteCommandLists. It must live until the GPU is done with it.
struct Batch {
  struct Read {
    Copy copy;
    size_t index;  // For Transfers::bytes.
  };

  std::vector<ID3D12CommandList*> lists;
  std::vector<Read> reads;
  std::shared_ptr<Transfers> transfers;
  std::vector<std::shared_ptr<void>> kept;
  bool bare = false;  // It has only the program's calls, since a fault came before it.
};

// By heap and index, the results of queries that were split. The heap has only the last part of
// each, until it is begun again.
using QuerySums = std::map<std::pair<ObjectId, uint64_t>, std::vector<uint64_t>>;

// Where the objects come from, and where the work goes. An object or address that is gone is
// translated to 0, and a call that needs the object is left out.
class PlayerHost : public api::Translator {
 public:
  virtual bool reads(const Copy& copy) = 0;
  // The bytes to put into the region, after any read.
  virtual std::optional<Bytes> bytes_for(const Copy& copy) = 0;
  virtual void read_failed(const Copy& copy, const std::string& why) = 0;
  virtual void write_failed(const Copy& copy, const std::string& why) = 0;

  // What the calls are interpreted with.
  virtual Objects& objects() { return no_objects(); }
  // Each call, before it is translated. Gives copies of the host's own, to be made right before it.
  // There must be none in a list that runs `as_is`.
  virtual std::vector<Copy> sees(const Action&, bool /*as_is*/) { return {}; }
  // What to run in place of the translated call, or null for nothing. After a split it is also
  // asked about the calls that set the list's state again, whose numbers then mean nothing.
  virtual const api::Call* adapt(ID3D12GraphicsCommandList*, const Action&, const api::Call& call) {
    return &call;
  }
  // Around each call that goes on a list, for marks and timestamps.
  virtual void before(ID3D12GraphicsCommandList*, const Action&) {}
  virtual void after(ID3D12GraphicsCommandList*, const Action&) {}

  // Returns once the next batch can have this much readback memory.
  virtual void make_room(uint64_t bytes) = 0;
  virtual void submit(Batch batch) = 0;
  // Returns once all that was submitted has run.
  virtual void wait_for_batches() = 0;
  // They must outlast the submission, since a later one may resolve the queries.
  virtual QuerySums& query_sums() = 0;
};

struct PlayedList {
  ByteView calls;
  ID3D12CommandList* as_is = nullptr;  // To submit instead of its calls.
  // After a fault: the list to submit instead, or else an empty one to put the calls on.
  ID3D12CommandList* original = nullptr;
  std::shared_ptr<OwnList> spare;
};

// A submission whose plan may grow while it stands at the plan's last split.
class Playing {
 public:
  virtual ~Playing() = default;
  virtual void play_to_the_last_split() = 0;
  virtual void play_to_the_end() = 0;
  // After any exception: submits the calls that were not submitted yet, with no copy and no split.
  virtual void play_the_rest_bare() = 0;
  // Of the sifted copies before the latest split.
  virtual const std::vector<SiftFinding>& findings() const = 0;
};

// Serves one device, and one thread at a time.
class Player {
 public:
  Player(const Gpu& gpu, uint64_t budget);
  ~Player();

  StagingPool& readback();

  // Submits one batch, and one more for each split. With no lists, it makes only the copies.
  void play(D3D12_COMMAND_LIST_TYPE type, std::span<const PlayedList> lists, const Plan& plan,
            PlayerHost& host) {
    start(type, lists, plan, host)->play_to_the_end();
  }
  // The same on several threads, for a plan with no splits. The host is shown no call, and must
  // translate and answer for copies on any thread. After an exception nothing was submitted.
  void play_side_by_side(D3D12_COMMAND_LIST_TYPE type, std::span<const PlayedList> lists,
                         const Summary& summary, const Plan& plan, PlayerHost& host);
  // The same for a plan with no lists, which may have splits, and only reads.
  void copy_side_by_side(D3D12_COMMAND_LIST_TYPE type, const Plan& plan, PlayerHost& host);
  // The arguments must outlive the result.
  std::unique_ptr<Playing> start(D3D12_COMMAND_LIST_TYPE type, std::span<const PlayedList> lists,
                                 const Plan& plan, PlayerHost& host);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fp
