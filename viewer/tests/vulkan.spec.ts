// A Vulkan capture has the same pages, in Vulkan's words.
import { expect } from "@playwright/test";
import { pointsOf } from "../src/mesh/points";
import { centreColour, drawsOf, made, test } from "./product";

test("vkcube shows its image, its sets and its constants", async ({ page, view }) => {
  const [event] = drawsOf("cube.frame");
  const address = (await view(made("cube.frame"))).split("#")[0];
  await page.goto(`${address}#/image`);
  await expect.poll(async () => (await centreColour(page))[3]).toBe(255);
  await page.goto(`${address}#/event?event=${event}`);
  await expect(page.getByRole("row", { name: /Uniform buffer set 0 binding 0/ })).toBeVisible();
  await expect(page.getByRole("link", { name: "Root", exact: true })).toHaveCount(0);
  await page.getByRole("link", { name: "Constants", exact: true }).click();
  await expect(page.getByRole("cell", { name: "MVP" })).toBeVisible();
  await page.getByRole("link", { name: "Pipeline", exact: true }).click();
  await expect(page.getByText("LESS_OR_EQUAL").first()).toBeVisible();
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await expect(page.getByText("a file of SPIR-V")).toBeVisible();
  await page.goto(`${address}#/shaders`);
  await expect(page.getByText(/set 0 binding/).first()).toBeVisible();
});

test("a shaded mesh is drawn with y pointing down", () => {
  const geometry = { positions: Float32Array.of(1, 1, 0, 2) } as Parameters<typeof pointsOf>[0];
  expect([...pointsOf(geometry, "screen", { aspect: 1, up: -1 }).places]).toEqual([0.5, -0.5, 0]);
});
