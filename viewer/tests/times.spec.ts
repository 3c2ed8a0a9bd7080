// A saved result of `time`, on the event tree.
import { expect } from "@playwright/test";
import { writeFileSync } from "node:fs";
import type { Times } from "../src/data/times";
import { made, run, test } from "./product";

test("the tree shows each draw's time, and each marker's sum", async ({ page, view }) => {
  const file = made("particles.frame");
  const times = JSON.parse(run("time", file, "--runs=1", "--warmup=0", "--json")) as Times;
  times.frame.median_us = 4000;
  for (const part of times.parts) part.median_us = part.kind === "pass" ? 1500 : 0;
  for (const event of times.events) event.median_us = 12.5;
  writeFileSync(made("times.json"), JSON.stringify(times));

  await page.goto(await view(file, "--times", made("times.json")));
  await expect(page.getByText("4.00 ms on the GPU")).toHaveAttribute(
    "title",
    /Timed on system \(Wine/,
  );
  const row = (name: RegExp) => page.getByRole("treeitem", { name }).first();
  await expect(row(/Shadows/)).toContainText("1.50 ms");
  await expect(row(/Post/)).toContainText("12.00 ms"); // Its eight passes.
  await page.getByRole("searchbox").fill("Dispatch");
  await expect(row(/Dispatch/)).toContainText("12.5 µs");
  await page.getByRole("link", { name: "Times" }).click();
  await page.getByRole("region", { name: "Slowest draws" }).getByRole("link").first().click();
  await expect(page.getByRole("main")).toContainText("12.5 µs");
});
