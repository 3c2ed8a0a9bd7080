// Tells the command line how far the program got, so that it can say why no capture was made.
#pragma once

#include <cstdint>
#include <filesystem>

namespace fp::standin {

// Until this is called, the notes go nowhere.
void share_progress(const std::filesystem::path& spool_folder);

void note_device() noexcept;
void note_failed_device(int32_t result) noexcept;
void note_presents(uint64_t count) noexcept;

}  // namespace fp::standin
