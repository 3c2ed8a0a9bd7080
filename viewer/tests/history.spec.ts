// What a runtime adds to the page, in three.js and the scenes of tests/programs/fragments.cpp.
import { expect, type Page } from "@playwright/test";
import { readFileSync, writeFileSync } from "node:fs";
import { centreColour, drawsOf, liveOnly, made, pointAt, runtime, sqlValue, test } from "./product";

const history = (page: Page) => page.getByRole("region", { name: "Pixel history" });
const source = (page: Page) => page.getByRole("group", { name: "Source" });

test("from a pixel of three.js to its draw, its triangle and its constant", async ({
  page,
  view,
}) => {
  await page.goto(await view(made("engine.frame"), ...runtime));
  // The knot of tests/engine/scene.js has 2 * 48 * 8 triangles, and the colour 0xc02020.
  const knot = sqlValue(made("engine.frame"), "SELECT max(event) FROM draws WHERE vertices = 2304");
  await page.mouse.click(...(await pointAt(page, 120, 70)));

  await page.getByRole("region", { name: "Drawn earlier" }).getByRole("link").click();
  const draw = history(page).getByRole("group", { name: `Draw ${knot}` });
  await expect(draw).toContainText("changed");
  await expect(history(page)).toContainText("agrees with checkpoint");
  const triangle = draw
    .getByRole("listitem")
    .filter({ hasText: "passed" })
    .last()
    .getByRole("link", { name: "Primitive" });
  const name = await triangle.innerText();

  await triangle.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`${knot} DrawIndexedInstanced`);
  await expect(page.getByRole("status")).toContainText(name);
  const cells = page.locator("tbody tr").locator(".scalars:has(> :nth-child(4))");
  await expect(page.locator("tbody tr")).toHaveCount(3);
  const column = (await page.locator("th").allInnerTexts()).indexOf("SV_Position") + 1;
  await expect(cells.first()).toBeVisible();
  for (const text of await page.locator(`tbody td:nth-child(${column})`).allInnerTexts()) {
    const [x = 0, y = 0, , w = 1] = text.trim().split(/\s+/).map(Number);
    expect(Math.hypot(160 * (1 + x / w) - 120, 90 * (1 - y / w) - 70)).toBeLessThan(8);
  }

  await page.getByRole("link", { name: "Constants" }).click();
  await expect(
    page.getByRole("row", { name: /0\.52711\d*\s+0\.014443\d*\s+0\.014443/ }),
  ).toBeVisible();
});

test("with no CPU either, nothing runs until a button allows it, and then a click shows any draw", async ({
  page,
  view,
}) => {
  const [first, , scissored] = drawsOf("fragments.frame");
  const address = await view(made("fragments.frame"), ...liveOnly);
  await page.goto(`${address}#/image?event=${scissored}&x=3&y=3`);
  await expect(page.getByLabel("Texel")).toHaveText("3, 3 R 90");
  const notice = page.getByRole("status").filter({ hasText: "This is not" });
  await expect(notice).toContainText("hands it this file's shaders");
  const redone = await page.request.get(
    `${address.replace("/?", "/api/held?")}&resource=${sqlValue(made("fragments.frame"), "SELECT id FROM resources WHERE name = 'colour'")}&after=${first}&redo=1`,
  );
  expect((await redone.json()).source).toBe("unknown");

  await notice.getByRole("button").click();
  await expect(page.getByLabel("Texel")).toHaveText("3, 3 R 30");
  await expect(source(page)).toContainText("agrees with checkpoint");
  await page.getByRole("button", { name: `Before ${scissored}` }).click();
  await expect(page.getByLabel("Texel")).toHaveText("3, 3 R 10");
  await page.getByRole("treeitem", { name: new RegExp(`^${first} `) }).click();
  await expect(page.getByLabel("Texel")).toHaveText("3, 3 R 1");
  await expect(source(page)).toContainText("live");
});

test("the history names each failed test, and overlays show them", async ({ page, view }) => {
  const [first, , , behind] = drawsOf("fragments.frame");
  const address = await view(made("fragments.frame"), ...runtime);
  await page.goto(`${address}#/image?event=${behind}&x=0&y=0`);
  await expect(history(page).locator("li .badge")).toHaveText([
    ...["passed", "culled", "failed scissor", "failed depth", "failed stencil", "discarded"],
    ...["failed sample mask", "passed", "failed depth", "passed", "passed", "failed depth"],
  ]);
  await page.getByLabel("Overlay").selectOption({ label: "Depth test" });
  await expect(page.getByLabel("Mark")).toContainText("fails");
  await expect.poll(() => centreColour(page)).toEqual([240, 30, 30, 255]);
  await history(page)
    .getByRole("group", { name: `Draw ${first}` })
    .getByText("image")
    .click();
  await expect.poll(() => centreColour(page)).toEqual([0, 200, 90, 255]);
});

test("an indirect command has its own image and mesh", async ({ page, view }) => {
  const [event] = drawsOf("commands.frame");
  await page.goto(`${await view(made("commands.frame"), ...runtime)}#/image?x=0&y=0`);
  const second = history(page).getByRole("group", { name: `Draw ${event}, command 1` });
  await second.getByText("image").click();
  await expect(page.getByLabel("Texel")).toHaveText("0, 0 R 11");
  await second.getByRole("link", { name: "Primitive 1" }).click();
  await expect(page.getByLabel("Command")).toHaveValue("1");
  await expect(page.locator("tbody tr")).toContainText(Array(3).fill(/0\.625\s+1\s+11/));
});

test("the mesh after each stage is listed, picked from and saved", async ({ page, view }) => {
  const [event] = drawsOf("stages.frame");
  await page.goto(`${await view(made("stages.frame"), ...runtime)}#/event?event=${event}&tab=mesh`);
  const shades = page.locator("tbody td:nth-last-child(2 of :not(:has(a)))");
  for (const [stage, values] of [
    ["vertex", [7]],
    ["domain", [107]],
    ["geometry", [1107, 2107]],
  ] as const) {
    await page.getByRole("button", { name: `After the ${stage} shader` }).click();
    await expect(shades).toHaveText(values.flatMap((value) => Array(3).fill(String(value))));
  }
  await page.getByLabel("Row", { exact: true }).fill("4");
  await page.keyboard.press("Enter");
  await expect(shades).toHaveText(["2107", "2107"]);
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "CSV" }).click();
  expect(
    readFileSync(await (await saved).path(), "utf8")
      .trim()
      .split("\n"),
  ).toHaveLength(7);
});

test("an index leads to a texture and a sampler, and on to their heap", async ({ page, view }) => {
  const draw = `${await view(made("bindless.frame"))}#/event?event=${drawsOf("bindless.frame")[1]}`;
  const slotsOf = async (array: string) => {
    await page.goto(draw);
    await page.getByRole("row", { name: array }).getByText("List its slots").click();
  };
  await slotsOf("samplers");
  await expect(page.locator("tbody tr")).toContainText(["WRAP", "MIRROR"]);
  await slotsOf("materials");
  await page.getByLabel("From index").fill("5");
  await page.keyboard.press("Enter");
  await expect(page.locator("tbody tr.selected")).toContainText("material 5");
  await page.getByRole("link", { name: "Its heap" }).click();
  await page
    .getByRole("row", { name: /^8 .*material 5/ })
    .getByLabel("Show the image")
    .click();
  await expect.poll(() => centreColour(page)).toEqual([105, 105, 105, 255]);
  await page.goto(`${draw}&tab=root`);
  await expect(page.locator("tbody tr")).toContainText(["Arguments", "materials", "samplers"]);
});

test("an edit of a constant, a state or a shader is shown beside the original", async ({
  page,
  view,
}) => {
  const last = drawsOf("fragments.frame").at(-1);
  const draw = `${await view(made("fragments.frame"), ...runtime)}#/event?event=${last}`;
  const replayGives = async (value: number) => {
    await page.getByRole("button", { name: "Replay and compare" }).click();
    await page
      .getByRole("navigation", { name: "Passes" })
      .getByRole("link", { name: /Pass.*colour/ })
      .click();
    await page.getByRole("img", { name: "B", exact: true }).click();
    await expect(page.locator(".triptych .status")).toContainText(["R 90", `R ${value} `]);
    await page.goto(`${draw}&tab=edit`);
  };
  await page.goto(`${draw}&tab=constants`);
  await page
    .getByRole("row", { name: /^value/ })
    .getByText("edit")
    .click();
  await page.getByRole("textbox", { name: "Arguments.value" }).fill("200");
  await replayGives(200);
  await page.getByLabel("depth func").selectOption({ label: "always" });
  await replayGives(210);

  await page.getByRole("button", { name: "Replace the pixel shader" }).click();
  const editor = page.getByRole("textbox", { name: "Pixel shader" });
  const outline = await editor.inputValue();
  await editor.fill(outline.replace("return output", "return nothing"));
  await page.getByRole("button", { name: "Replay and compare" }).click();
  await expect(page.getByRole("alert")).toContainText("nothing");
  await editor.fill(outline.replace("return", "output.target0 = input.shade0 * 2; return"));
  await replayGives(420);
});

test("long work shows its progress, and stops", async ({ page, view, environment }, info) => {
  // The runtime does not start before the gate's file exists, so the work lasts on any machine.
  const [wine, gate] = [info.outputPath("wine"), info.outputPath("gate")];
  const script = `#!/bin/sh\nuntil [ -e "$GATE" ]; do sleep 0.05; done\nexec "$REAL_WINE" "$@"\n`;
  writeFileSync(wine, script, { mode: 0o755 });
  Object.assign(environment, { WINE: wine, GATE: gate, REAL_WINE: environment.WINE ?? "wine" });
  const address = await view(made("numbered.frame"), ...runtime);
  await page.goto(`${address}#/image?x=8&y=8`);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.getByRole("group", { name: "Work" }).getByRole("button", { name: "Stop" }).click();
  await expect(page.getByRole("alert")).toContainText("stopped");
  writeFileSync(gate, "");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await page.goto(`${address}#/image?event=${drawsOf("numbered.frame")[1]}`);
  await expect(source(page)).toContainText("agrees with checkpoint");
});
