// The debugger and the Why view, in the scenes of tests/programs/planted_runs.cpp.
import { expect, type Page } from "@playwright/test";
import { drawsOf, made, sqlValue, test } from "./product";

const line = (page: Page) =>
  page.getByRole("list", { name: "Source" }).locator("[aria-current=true]");
const variable = (page: Page, name: string) =>
  page
    .getByRole("region", { name: "Variables" })
    .getByRole("row", { name: new RegExp(`^${name} `) });
const idOf = (file: string, name: string) =>
  sqlValue(made(file), `SELECT id FROM resources WHERE name = '${name}'`);

test("one click on a buffer's cell steps its thread, both ways and to a breakpoint", async ({
  page,
  view,
}) => {
  const [squares] = drawsOf("chain.frame");
  await page.goto(
    `${await view(made("chain.frame"))}#/buffer?resource=${idOf("chain.frame", "first")}&after=${squares}`,
  );
  await page.getByRole("link", { name: "345" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("thread 3, 0, 0");
  await expect(page.getByRole("main")).toContainText("agrees with checkpoint");
  await expect(line(page)).toContainText("words[id.x] = total;");
  await expect(variable(page, "total")).toContainText("345");

  await page
    .getByRole("listitem")
    .filter({ hasText: "total += round" })
    .getByRole("button")
    .click();
  await page.getByRole("button", { name: "Run back" }).click();
  await expect(variable(page, "total")).toContainText("241");
  await page.keyboard.press("u");
  await expect(variable(page, "total")).toContainText("140");
  await page.keyboard.press("n");
  await expect(variable(page, "total")).toContainText("241");
  await variable(page, "total").getByRole("button").click();
  await expect(page.getByRole("region", { name: "Lanes" }).locator("tbody tr")).toHaveText([
    /not active/,
    /not active/,
    /231/,
    /241/,
  ]);
  await page.keyboard.press("p");
  await expect(line(page)).toContainText("total += round");
  await expect(page.getByRole("region", { name: "Accesses" })).toContainText("source[3]");
});

test("a fragment and a vertex start the debugger, and a texel is followed back", async ({
  page,
  view,
}) => {
  const last = drawsOf("chain.frame").at(-1);
  const address = await view(made("chain.frame"));
  await page.goto(`${address}#/image?event=${last}&x=2&y=1`);
  await page
    .getByRole("group", { name: `Draw ${last}` })
    .getByRole("link", { name: "debug" })
    .click();
  await expect(page.getByRole("region", { name: "Outputs" })).toContainText(
    "16.25, 27.625, 2, 0.5",
  );

  await page.goBack();
  await page.getByRole("link", { name: "why" }).click();
  await expect(page.getByRole("main")).toContainText("CopyBufferRegion");
  await page
    .getByRole("link", { name: "thread 2, 0, 0" })
    .or(page.getByRole("link", { name: "thread 0, 0, 0" }))
    .first()
    .click();
  await expect(line(page)).toContainText("words[id.x] =");

  await page.goto(`${address}#/event?event=${last}&tab=mesh&vertices=out`);
  await page.getByRole("link", { name: "debug" }).nth(1).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("vertex 1");
  await expect(page.getByRole("region", { name: "Outputs" })).toContainText("3, 1, 0, 1");
});

test("a finding of the run leads to the first NaN", async ({ page, view }) => {
  await page.goto(`${await view(made("faults.frame"))}#/findings`);
  await page.getByRole("button", { name: "Run the shaders on the CPU too" }).click();
  await page
    .getByRole("row", { name: /makes a NaN/ })
    .getByRole("link", { name: "thread 0, 0, 0" })
    .click();
  await page.getByRole("button", { name: "Run back" }).click();
  await page.getByRole("button", { name: "First NaN" }).click();
  await expect(line(page)).toContainText("normalize(offset)");
  await expect(page.getByRole("status")).toContainText("gives the first NaN");
});
