// Presents frames whose colour tells their number, in the way that its argument names.
#include <frameproof.h>

#include <string_view>

#include "scene.h"

namespace {

Scene make_scene() { return {D3D12CreateDevice, CreateDXGIFactory1}; }

void five_frames(const Scene& scene) {
  const auto chain = scene.open_window();
  for (int frame = 1; frame <= 5; ++frame) scene.show(chain.get(), frame);
  scene.wait();
}

// Presents until its standard input has a byte or ends.
void until_told(const Scene& scene) {
  const auto chain = scene.open_window();
  const auto read_byte = [](void*) -> DWORD { return std::getchar(); };
  const HANDLE reader = CreateThread(nullptr, 0, read_byte, nullptr, 0, nullptr);
  for (int frame = 1; WaitForSingleObject(reader, 20) == WAIT_TIMEOUT; ++frame) {
    scene.show(chain.get(), frame);
    if (frame == 1) std::puts("presenting");
  }
  scene.wait();
}

void presses_f9(const Scene& scene) {
  const auto chain = scene.open_window();
  for (int frame = 1; frame <= 8; ++frame) {
    if (frame == 3) keybd_event(VK_F9, 0, 0, 0);
    if (frame == 7) keybd_event(VK_F9, 0, KEYEVENTF_KEYUP, 0);
    scene.show(chain.get(), frame);
  }
  scene.wait();
}

void captures_itself(const Scene& scene) {
  const auto chain = scene.open_window();
  scene.clear(chain.get(), 1, 0);
  const int began = frameproof_begin_capture();
  scene.clear(chain.get(), 2, 0);
  scene.clear(chain.get(), 3, 0);
  const int ended = frameproof_end_capture();
  scene.clear(chain.get(), 4, 0);
  std::printf("header %d %d\n", began, ended);
}

void two_chains(const Scene& scene) {
  const auto first = scene.open_window();
  auto second = scene.open_window();
  Com<ID3D12Device> device;
  must(first->GetDevice(device.iid(), device.out()));
  std::printf("same device %d\n", device.get() == scene.device.get());

  for (int frame = 1; frame <= 6; frame += 2) {
    must(first->Present(0, DXGI_PRESENT_TEST));
    if (frame == 3) {
      scene.clear(first.get(), 99, 99);
      Com<ID3D12Resource> held;
      must(first->GetBuffer(0, held.iid(), held.out()));
      std::printf("in vain %#lx\n", first->ResizeBuffers(0, 4, 4, DXGI_FORMAT_UNKNOWN, 0));
      held = {};
      std::printf("resized %#lx\n", first->ResizeBuffers(0, 4, 4, DXGI_FORMAT_UNKNOWN, 0));
    }
    scene.show(first.get(), frame);
    scene.wait();
    if (frame == 3) {
      const UINT nodes[] = {1, 1};
      IUnknown* const queues[] = {scene.queue.get(), scene.queue.get()};
      must(second->ResizeBuffers1(2, 2, 2, DXGI_FORMAT_UNKNOWN, 0, nodes, queues));
    }
    scene.clear(second.get(), frame + 1, 0);
    const DXGI_PRESENT_PARAMETERS whole{};
    must(second->Present1(0, 0, &whole));
    scene.wait();
  }
  second->AddRef();
  std::printf("references %lu\n", second->Release());
}

// The overlay paints the first texel green, from a hook in DXGI's vtable.
const Scene* overlay_scene;
HRESULT (*next_present)(IDXGISwapChain3*, UINT, UINT);

HRESULT overlay_present(IDXGISwapChain3* chain, UINT interval, UINT flags) {
  overlay_scene->clear(chain, 0, 255, true);
  return next_present(chain, interval, flags);
}

void under_overlay(const Scene& scene) {
  {
    constexpr size_t kPresentSlot = 8;
    const Scene dummy = make_scene();
    const auto chain = dummy.open_window();
    auto* const slot = *reinterpret_cast<decltype(next_present)**>(chain.get()) + kPresentSlot;
    DWORD protection = 0;
    VirtualProtect(slot, sizeof *slot, PAGE_EXECUTE_READWRITE, &protection);
    overlay_scene = &scene;
    next_present = std::exchange(*slot, overlay_present);
    VirtualProtect(slot, sizeof *slot, protection, &protection);
  }
  five_frames(scene);
}

}  // namespace

int main(int count, char** words) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  const std::pair<std::string_view, void (*)(const Scene&)> ways[] = {
      {"five-frames", five_frames}, {"until-told", until_told},
      {"presses-f9", presses_f9},   {"captures-itself", captures_itself},
      {"two-chains", two_chains},   {"under-overlay", under_overlay}};
  for (const auto& [name, way] : ways) {
    if (count == 2 && name == words[1]) {
      way(make_scene());
      std::puts("done");
      return 0;
    }
  }
  return 2;
}
