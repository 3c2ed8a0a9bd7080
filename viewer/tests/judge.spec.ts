// A report of `verify --judge`.
import { expect } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { frameproof, made, test } from "./product";

test("a wrong value leads to its pixel and to its thread", async ({ page, view }) => {
  const file = made("particles.frame");
  const fault = 'state marker="Tone map" write_mask=rga';
  const { stdout } = spawnSync(frameproof, ["verify", file, "--judge", "--json", "--rule", fault]);
  writeFileSync(made("judged.json"), stdout);
  const { checkpoint, judge } = JSON.parse(stdout.toString()).first_difference;
  const { x, y } = judge.worst.at;

  await page.goto(await view(file, "--report", made("judged.json")));
  await page.getByRole("link", { name: "Findings" }).click();
  await expect(page.getByRole("main")).toContainText(`at (${x}, ${y}) the replay has`);
  await page.getByRole("link", { name: `checkpoint ${checkpoint}` }).click();
  await expect(page.getByLabel("Texel")).toContainText(`${x}, ${y}`);
  await page.goBack();
  await page.getByTitle("Step through the thread that writes it").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(`pixel ${x}, ${y}`);
  await expect(page.getByRole("main")).toContainText("agrees with checkpoint");
});
