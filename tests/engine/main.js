// `main.js FRAMES FILE SCALE [TIMES]` presents that many frames of scene.js, and writes the last one's
// texels to FILE. With TIMES, it waits for each frame, and writes their milliseconds there.
// tests/system/test_engine.py runs it on Deno for Windows, whose WebGPU uses Direct3D 12.
/* global Deno, navigator, performance, GPUBufferUsage, GPUMapMode */
import { WebGPURenderer } from "three/webgpu";
import { makeScene } from "./scene.js";
import { openWindow } from "./window.js";

const scale = Number(Deno.args[2]);
const [width, height] = [320 * scale, 180 * scale]; // A row is a multiple of 256 bytes, as a copy needs.
const [frames, file] = [Number(Deno.args[0]), Deno.args[1]];

// The loop below takes the place of a browser's.
globalThis.requestAnimationFrame = () => 1;

const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice({
  requiredFeatures: [...adapter.features].filter((name) => name === "core-features-and-limits"),
});
const surface = openWindow(width, height);
const context = surface.getContext("webgpu");
const renderer = new WebGPURenderer({ canvas: { width, height }, context, device, alpha: false });
await renderer.init();
const draw = makeScene(renderer, width / height);

const readback = device.createBuffer({
  label: "picture",
  size: width * height * 4,
  usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
});
device.pushErrorScope("validation");
const [times, timesFile] = [[], Deno.args[3]];
for (let frame = 1; frame <= frames; frame++) {
  const start = performance.now();
  renderer.updateFrame();
  draw();
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer(
    { texture: context.getCurrentTexture() },
    { buffer: readback, bytesPerRow: width * 4 },
    [width, height],
  );
  device.queue.submit([encoder.finish()]);
  surface.present();
  if (timesFile) await device.queue.onSubmittedWorkDone();
  times.push(performance.now() - start);
}
if (timesFile) await Deno.writeTextFile(timesFile, JSON.stringify(times));
const error = await device.popErrorScope();
if (error) throw new Error(error.message);
await readback.mapAsync(GPUMapMode.READ);
await Deno.writeFile(file, new Uint8Array(readback.getMappedRange()));
Deno.exit(0);
