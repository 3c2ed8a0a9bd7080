// Watches the keyboard over a connection of its own to the X server, on a thread of its own, so
// that a press between two slow frames counts and the program's events are left alone.
#include <dlfcn.h>
#include <xcb/xcb.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <thread>
#include <utility>

#include "launch/triggers.h"

namespace fp::standin {
namespace {

// A program with an X11 window has the library. No other needs it.
void* xcb_function(const char* name) {
  static void* const library = dlopen("libxcb.so.1", RTLD_NOW);
  return library ? dlsym(library, name) : nullptr;
}
#define FP_XCB(name) reinterpret_cast<decltype(&xcb_##name)>(xcb_function("xcb_" #name))
#define FP_XCB_ASK(name, server, ...) \
  owned_reply(                        \
      FP_XCB(name##_reply)(server, FP_XCB(name)(server __VA_OPT__(, ) __VA_ARGS__), nullptr))

template <class Reply>
auto owned_reply(Reply* reply) {
  return std::unique_ptr<Reply, decltype(&std::free)>(reply, std::free);
}

std::atomic<xcb_window_t> watched_window{0};
std::atomic<bool> key_was_pressed{false};

xcb_keysym_t symbol_of_key(uint32_t key) {
  constexpr uint32_t kFirstFunctionKey = 0x70;
  constexpr xcb_keysym_t kFirstFunctionSymbol = 0xffbe;
  // Pause, Page Up, Page Down, End, Home, Print Screen, Insert, Delete and Scroll Lock.
  constexpr std::pair<uint32_t, xcb_keysym_t> kNamed[] = {
      {0x13, 0xff13}, {0x21, 0xff55}, {0x22, 0xff56}, {0x23, 0xff57}, {0x24, 0xff50},
      {0x2c, 0xff61}, {0x2d, 0xff63}, {0x2e, 0xffff}, {0x91, 0xff14}};
  for (const auto& [named, symbol] : kNamed) {
    if (named == key) return symbol;
  }
  return key >= kFirstFunctionKey ? kFirstFunctionSymbol + key - kFirstFunctionKey
                                  : std::tolower(static_cast<int>(key));
}

// 0 if the keyboard has no such key.
uint32_t code_of_key(xcb_connection_t* server, uint32_t key) {
  const xcb_setup_t& setup = *FP_XCB(get_setup)(server);
  const auto mapping = FP_XCB_ASK(get_keyboard_mapping, server, setup.min_keycode,
                                  setup.max_keycode - setup.min_keycode + 1);
  if (!mapping) return 0;
  const std::span symbols(FP_XCB(get_keyboard_mapping_keysyms)(mapping.get()), mapping->length);
  const auto found = std::ranges::find(symbols, symbol_of_key(key));
  if (found == symbols.end()) return 0;
  return setup.min_keycode + (found - symbols.begin()) / mapping->keysyms_per_keycode;
}

bool lies_within(xcb_connection_t* server, xcb_window_t inner, xcb_window_t outer) {
  while (inner != XCB_NONE && inner != outer) {
    const auto tree = FP_XCB_ASK(query_tree, server, inner);
    inner = tree && tree->parent != tree->root ? tree->parent : XCB_NONE;
  }
  return inner != XCB_NONE;
}

// Toolkits give the focus to a window around the one that shows the frames, or to one inside it.
bool window_has_focus(xcb_connection_t* server) {
  const auto input = FP_XCB_ASK(get_input_focus, server);
  return input && (input->focus == XCB_INPUT_FOCUS_POINTER_ROOT ||
                   lies_within(server, input->focus, watched_window) ||
                   lies_within(server, watched_window, input->focus));
}

void watch_keyboard(uint32_t key) {
  if (!FP_XCB(connect)) return;
  xcb_connection_t* const server = FP_XCB(connect)(nullptr, nullptr);
  if (FP_XCB(connection_has_error)(server)) return;
  const uint32_t code = code_of_key(server, key);
  for (bool was_down = false; code != 0;
       std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    const auto state = FP_XCB_ASK(query_keymap, server);
    if (!state) return;
    const bool down = (state->keys[code / 8] >> (code % 8) & 1) != 0;
    if (!std::exchange(was_down, down) && down && window_has_focus(server)) key_was_pressed = true;
  }
}

#undef FP_XCB_ASK
#undef FP_XCB

}  // namespace

bool key_went_down(uint32_t key) {
  static std::atomic<bool> is_watched;
  if (watched_window != XCB_NONE && !is_watched.exchange(true))
    std::thread(watch_keyboard, key).detach();
  return key_was_pressed.exchange(false);
}

void watch_keys_in(uint32_t window) { watched_window = window; }

}  // namespace fp::standin
