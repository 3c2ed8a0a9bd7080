// What is shown is what the GPU saw, in the scenes of tests/programs/planted_values.cpp.
import { expect, type Page } from "@playwright/test";
import { drawsOf, liveOnly, made, sqlValue, test } from "./product";

const binding = (page: Page, name: string) =>
  page
    .getByRole("region", { name: "Bindings" })
    .getByRole("row")
    .filter({ has: page.getByRole("cell", { name, exact: true }) });

/** Picks the first texel of the image on show. */
async function firstTexel(page: Page) {
  await expect(page).toHaveURL(/#\/image/);
  await page.goto(`${page.url()}&x=0&y=0`);
  return page.getByLabel("Texel");
}

test("an input is what its transfer wrote, or the write is named", async ({ page, view }) => {
  const address = await view(made("transfers.frame"), made("filtered.frame"), ...liveOnly);
  const reader = drawsOf("transfers.frame").at(-1);
  for (const [name, level, call] of [
    ["resolved", 0.2, "ResolveSubresource"],
    ["copied", 0.4, "CopyResource"],
    ["cleared", 0.6, "ClearRenderTargetView"],
  ] as const) {
    await page.goto(`${address}#/event?event=${reader}`);
    await binding(page, name).getByLabel("Show the image").click();
    await expect(await firstTexel(page)).toContainText(`R ${level} `);

    await page.goto(`${address}#/event?file=1&event=${reader}`);
    const reason = new RegExp(`no checkpoint holds what ${call} \\d+ wrote`);
    await expect(binding(page, name)).toContainText(reason);
    await expect(binding(page, name).locator("canvas")).toHaveCount(0);
    await binding(page, name).getByLabel("Show the image").click();
    await expect(page.getByRole("status")).toContainText(reason);
    await expect(page.getByRole("img", { name: "Image" })).toHaveCount(0);
  }
  await page.goto(`${address}#/image`);
  const film = page.getByRole("navigation", { name: "Passes" }).getByRole("link");
  await expect(film).toContainText([/Resolve.*resolved/, /Copy.*copied/, /Clear.*cleared/]);
});

test("the middle of a pass is not shown as its end", async ({ page, view }) => {
  const address = await view(made("strips.frame"), ...liveOnly);
  const [, middle, , last] = drawsOf("strips.frame");
  await page.goto(`${address}#/event?event=${middle}`);
  await expect(binding(page, "Target")).toContainText(`DrawIndexedInstanced ${middle} wrote`);
  await binding(page, "Target").getByRole("link", { name: "End of the pass" }).click();
  await expect(page.getByRole("status")).toContainText(`not the image as event ${middle} left it`);
  await expect(page.getByRole("button", { name: "After the pass" })).toBeVisible();
  await page.goto(`${address}#/event?event=${last}`);
  await expect(binding(page, "Target").getByRole("link", { name: "After" })).toBeVisible();
});

test("nothing old is shown while an answer is awaited", async ({ page, view }) => {
  const address = await view(made("parts.frame"));
  const [first, second] = drawsOf("parts.frame");
  const pool = sqlValue(made("parts.frame"), "SELECT min(id) FROM checkpoints WHERE start = 512");
  for (const [from, to, old, fresh] of [
    [`image?event=${first}&x=0&y=0`, `image?event=${second}&x=0&y=0`, "R 10", "R 11"],
    [`event?event=${first}`, `event?event=${second}`, "FirstArraySlice=0", "FirstArraySlice=1"],
    [`buffer?checkpoint=${Number(pool) - 1}`, `buffer?checkpoint=${pool}`, "111", "222"],
  ] as const) {
    await page.goto(`${address}#/${from}`);
    await expect(page.getByRole("main")).toContainText(old);
    let release = () => {};
    const released = new Promise<void>((done) => (release = done));
    await page.route("**/api/**", (route) => released.then(() => route.continue()));
    await page.goto(`${address}#/${to}`);
    await expect(page.getByRole("main")).not.toContainText(old);
    release();
    await expect(page.getByRole("main")).toContainText(fresh);
    await page.unrouteAll({ behavior: "wait" });
  }
});

test("a typeless texture is read in its view's format", async ({ page, view }) => {
  const address = await view(made("typeless.frame"));
  const draw = `${address}#/event?event=${drawsOf("typeless.frame")[0]}`;
  for (const [name, value] of [
    ["plain", 0x01010101],
    ["as_uint", 0x42424242],
    ["as_float", 48.564705],
  ] as const) {
    await page.goto(draw);
    await binding(page, name).getByLabel("Show the image").click();
    await expect(await firstTexel(page)).toHaveText(`0, 0 R ${value}`);
  }
  await expect(page.getByText("views of 2 formats")).toBeVisible();

  const never = sqlValue(
    made("typeless.frame"),
    "SELECT c.id FROM contents c JOIN resources r ON r.id = resource WHERE name = 'never'",
  );
  await page.goto(`${address}#/image?contents=${never}&x=0&y=0`);
  await expect(page.getByRole("alert")).toContainText("no view");
  await page.getByLabel("Format").selectOption({ label: "R32_UINT" });
  await expect(page.getByLabel("Texel")).toHaveText(`0, 0 R ${0x03030303}`);
});

test("a link opens the binding's own face, slice, plane or range", async ({ page, view }) => {
  const address = await view(made("parts.frame"));
  const [pair, , layer, , reader, writer] = drawsOf("parts.frame").slice(4);
  const open = async (event: number | undefined, name: string, link: string) => {
    await page.goto(`${address}#/event?event=${event}`);
    await binding(page, name).last().getByRole("link", { name: link }).click();
  };
  await open(pair, "Target", "After");
  await expect(await firstTexel(page)).toHaveText("0, 0 R 15");
  await open(layer, "Target", "After");
  await expect(await firstTexel(page)).toHaveText("0, 0 R 50");
  await open(reader, "stencil", "Show the image");
  await expect(await firstTexel(page)).toContainText("77");
  await open(reader, "face", "Show the image");
  await expect(await firstTexel(page)).toHaveText("0, 0 R 13");
  // The other parts are of the same moment, whichever copy holds them.
  await page.getByLabel("Slice").selectOption({ label: "5" });
  await expect(page.getByLabel("Texel")).toHaveText("0, 0 R 15");
  await open(reader, "t2", "Show the image");
  await page.getByLabel("Slice").selectOption({ label: "2" });
  await expect(page).toHaveURL(/slice=2/);
  await expect(await firstTexel(page)).toHaveText("0, 0 R 20");
  await open(writer, "high", "After");
  await expect(page.locator("tbody .scalars").first()).toHaveText("222");
});

test("a strip is cut only at its pipeline's value", async ({ page, view }) => {
  const address = await view(made("strips.frame"));
  const uncut = ["0", "1", "2", "65535", "4", "5"];
  const expected = [uncut, uncut.with(3, "cut"), uncut, ["4294967295", "0", "1"]];
  for (const [index, event] of drawsOf("strips.frame").entries()) {
    await page.goto(`${address}#/event?event=${event}&tab=mesh`);
    await expect(page.getByRole("heading", { level: 1 })).toContainText(String(event));
    await expect(page.locator("tbody td:nth-child(2)")).toHaveText(expected[index] ?? []);
    await expect(page.getByText("of the other width")).toHaveCount(Number(index >= 2));
  }
});

test("bindings say why they have no resource, and names are the event's", async ({
  page,
  view,
}) => {
  const address = await view(made("empty.frame"), made("renamed.frame"));
  await page.goto(`${address}#/event?event=${drawsOf("empty.frame")[0]}`);
  await expect(binding(page, "resolved")).toContainText("a null view");
  await expect(binding(page, "copied")).toContainText("nothing bound");
  await expect(binding(page, "cleared")).toContainText("an invalid view");
  for (const [index, event] of drawsOf("renamed.frame").entries()) {
    await page.goto(`${address}#/event?file=1&event=${event}`);
    await expect(binding(page, "words")).toContainText(index === 0 ? "early" : "late");
  }
});
