// A Win32 window that WebGPU can present to, through Deno's foreign function interface.
/* global Deno, TextEncoder */
const WS_POPUP = 0x80000000;
const WS_VISIBLE = 0x10000000;

const { symbols: kernel32 } = Deno.dlopen("kernel32.dll", {
  GetModuleHandleA: { parameters: ["pointer"], result: "pointer" },
});
const { symbols: user32 } = Deno.dlopen("user32.dll", {
  CreateWindowExA: {
    // Styles and names, the rectangle, and then the parent, menu, module and argument.
    parameters: [
      ...["u32", "buffer", "buffer", "u32"],
      ...Array(4).fill("i32"),
      ...Array(4).fill("pointer"),
    ],
    result: "pointer",
  },
});

export function openWindow(width, height) {
  const kind = new TextEncoder().encode("STATIC\0");
  const displayHandle = kernel32.GetModuleHandleA(null);
  const windowHandle = user32.CreateWindowExA(
    ...[0, kind, kind, (WS_POPUP | WS_VISIBLE) >>> 0],
    ...[0, 0, width, height],
    ...[null, null, displayHandle, null],
  );
  if (!windowHandle) throw new Error("Windows made no window");
  return new Deno.UnsafeWindowSurface({
    system: "win32",
    windowHandle,
    displayHandle,
    width,
    height,
  });
}
