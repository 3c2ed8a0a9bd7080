// The size of the game, and what a run of it does.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace fp::bench {

struct Options {
  uint32_t draws = 15'000;
  uint32_t passes = 150;
  uint32_t lists = 60;
  uint32_t copies = 100'000;
  uint32_t resources = 20'000;
  uint32_t data = 2048;  // MiB
  uint32_t scale = 1;    // The six above are already multiplied by it.
  uint32_t threads = 4;
  uint32_t target = 64;
  uint32_t frames = 10;
  uint32_t capture = 0;
  uint32_t light = 0;
  uint32_t bindless = 0;
  uint32_t splits = 0;
  uint32_t aliases = 0;
  uint32_t readback = 0;
  uint32_t headless = 0;
  uint32_t paced = 0;
};

// From words of the form NAME=NUMBER. Throws an Error that lists them all if one is wrong.
Options read_options(std::span<char* const> words);

std::string options_json(const Options& options);

}  // namespace fp::bench
