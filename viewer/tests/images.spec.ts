// The image view, against the known values of tests/programs/passes.cpp.
import { expect } from "@playwright/test";
import { readFileSync, writeFileSync } from "node:fs";
import { centreColour, changedCopy, made, sqlValue, test } from "./product";

test("each sample and plane shows its exact value", async ({ page, view }) => {
  const address = await view(made("samples.frame"));
  const texel = page.getByLabel("Texel");
  await page.goto(`${address}#/image?checkpoint=1&x=0&y=3&sample=3`);
  await expect(texel).toHaveText(`0, 3 R ${0xfffffff3}`);

  await page.keyboard.press("]");
  for (const [sample, value, colour] of [
    ["0", "NaN", [255, 0, 255, 255]],
    ["1", "-0", [0, 0, 0, 255]],
    ["2", "Infinity", [0, 255, 255, 255]],
    ["3", "1", [255, 255, 255, 255]],
  ] as const) {
    await page.getByLabel("Sample").selectOption({ label: sample });
    await expect(texel).toHaveText(`0, 3 R ${value}`);
    await expect.poll(() => centreColour(page)).toEqual(colour);
  }

  // Half of white in sRGB, and then a quarter without it.
  await page.getByLabel("Exposure").fill("-1");
  await page.keyboard.press("Enter");
  await expect.poll(() => centreColour(page)).toEqual([188, 188, 188, 255]);
  await page.getByLabel("to", { exact: true }).fill("2");
  await page.getByRole("button", { name: "sRGB" }).click();
  await expect.poll(() => centreColour(page)).toEqual([64, 64, 64, 255]);

  await page.keyboard.press("]");
  await expect(texel).toHaveText("0, 3 R 0.5");
  await page.getByLabel("Plane").selectOption({ label: "stencil" });
  // The range of depth does not suit it.
  await expect(page).not.toHaveURL(/white=|exposure=/);
  await expect(texel).toContainText("203");
});

test("slices of arrays and of volumes can be chosen", async ({ page, view }) => {
  const address = await view(made("slices.frame"));
  for (const [checkpoint, next] of [
    ["3", "3"],
    ["6", "2"],
  ]) {
    await page.goto(`${address}#/image?checkpoint=${checkpoint}&x=0&y=0`);
    await expect(page.getByLabel("Texel")).toHaveText("0, 0 R 8");
    await page.getByLabel("Slice").selectOption({ label: next });
    await expect(page.getByLabel("Texel")).toHaveText("0, 0 R 3");
  }
});

test("gaps and a report's findings show where they fall", async ({ page, view }) => {
  const report = JSON.parse(readFileSync(made("verify.json"), "utf8"));
  const change = {
    unit: "texels",
    count: 2,
    total: 16,
    first: { x: 1, y: 2, sample: 3 },
    box: [1, 2, 2, 2],
  };
  Object.assign(report.checkpoints[1], {
    verdict: "differs",
    captured: "0000803f",
    replayed: "0000003f",
    ...change,
  });
  writeFileSync(made("differs.json"), JSON.stringify({ ...report, identical: 3, differs: 1 }));
  const event = sqlValue(made("samples.frame"), "SELECT first_event FROM passes WHERE id = 1");
  const file = changedCopy(
    "samples.frame",
    "gap.frame",
    `INSERT INTO gaps VALUES (1, 'budget', ${event}, NULL, 'It did not fit')`,
  );
  await page.goto(await view(file, "--report", made("differs.json")));

  const film = page.getByRole("navigation", { name: "Passes" }).getByRole("link");
  await expect(film).toContainText([/gap.*integers/, /differs.*floats/, /✓.*depth/]);
  await expect(page.getByRole("treeitem").filter({ hasText: "gap" })).toContainText(event);
  await film.first().click();
  await expect(page.getByText("It did not fit")).toBeVisible();
  await page.getByRole("link", { name: "Findings" }).click();
  await expect(page.getByText(`, driver ${report.replayed_on.driver}`)).toHaveCount(2);
  await page.getByRole("link", { name: "checkpoint 2" }).click();
  await expect(page.getByLabel("Texel")).toHaveText("1, 2 R 1");
  await expect(page.getByText("2 of 16 texels")).toContainText("has (1) and the replay (0.5)");
});
