// Records the lists of one batch, each on a thread of its own.
#pragma once

#include "d3d12/player/call_translator.h"
#include "d3d12/player/list_pool.h"
#include "d3d12/player/player.h"

namespace fp {

class SideBySide {
 public:
  SideBySide(const Gpu& gpu, TransferTools& tools, ListPool& lists)
      : gpu_(gpu), tools_(tools), lists_(lists) {}

  // As Player::play_side_by_side and Player::copy_side_by_side.
  void play(D3D12_COMMAND_LIST_TYPE type, std::span<const PlayedList> lists, const Summary& summary,
            const Plan& plan, PlayerHost& host);

  void copy(D3D12_COMMAND_LIST_TYPE type, const Plan& plan, PlayerHost& host);

 private:
  struct Share;

  void submit(D3D12_COMMAND_LIST_TYPE type, std::span<const Copy> copies, PlayerHost& host,
              size_t count, const std::function<void(size_t, Batch&)>& record_part);
  void record(const Share& share, Batch& batch);
  std::unique_ptr<CallTranslator> take_translator();

  const Gpu& gpu_;
  TransferTools& tools_;
  ListPool& lists_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<CallTranslator>> translators_;  // Those that no thread has.
};

}  // namespace fp
