// The commands that an ExecuteIndirect ran.
import { expect } from "@playwright/test";
import type { Draw } from "../src/draw/draw";
import { made, run, test } from "./product";

test("an indirect draw lists its commands", async ({ page, view }) => {
  const file = made("indirect.frame");
  const draws = JSON.parse(run("draws", file, "--json")) as Draw[];
  const [none, , two] = draws.filter((draw) => draw.indirect).map((draw) => draw.event);
  const address = (await view(file)).split("#")[0];
  await page.goto(`${address}#/event?event=${two}&tab=commands`);
  await expect(page.getByRole("region", { name: "Commands" }).locator("tbody tr")).toHaveText([
    /3 vertices × 4/,
    /3 vertices × 8/,
  ]);
  await page.goto(`${address}#/event?event=${none}&tab=commands`);
  await expect(page.getByText("No command ran.")).toBeVisible();
});
