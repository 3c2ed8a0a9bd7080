// Keys, fields, filters and what the page remembers.
import { expect } from "@playwright/test";
import { liveOnly, made, sqlValue, test } from "./product";

const particles = () => made("particles.frame");

test("the zoom, pick and range stay while the size does", async ({ page, view }) => {
  await page.goto(`${await view(particles(), ...liveOnly)}#/image?x=160&y=108&white=2`);
  await page.getByTitle("Actual size").click();
  await page.getByRole("region", { name: "Drawn earlier" }).getByRole("link").first().click();
  await page.getByRole("region", { name: "Draws" }).getByRole("link", { name: "Bonfire" }).click();
  await page.getByRole("link", { name: "End of the pass" }).first().click();
  await expect(page.getByLabel("Texel")).toContainText("160, 108");
  await expect(page.getByTitle("Actual size")).toHaveText("100%");
  await expect(page.getByLabel("to", { exact: true })).toHaveValue("2");
  for (const key of "+++]") await page.keyboard.press(key);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Bloom 0");
  await expect(page.getByRole("button", { name: "Fit" })).toHaveAttribute("aria-pressed", "true");
});

test("keys work held down and in capitals, and not behind a dialog", async ({ page, view }) => {
  await page.goto(`${await view(particles())}#/image?x=10&y=20&camera=10_20_32`);
  await expect(page.getByLabel("Texel")).toContainText("10, 20");
  for (const key of ["/", "Escape", "Shift+I"]) await page.keyboard.press(key);
  await expect(page.getByRole("img", { name: "Image" })).toBeFocused();
  for (let repeat = 0; repeat < 250; ++repeat) await page.keyboard.down("ArrowRight");
  await expect(page).toHaveURL(/x=260&y=20&camera=2[45]\d/);
  for (const key of ["?", "3", "Escape"]) await page.keyboard.press(key);
  await expect(page).toHaveURL(/#\/image/);
});

test("a range is taken as it is typed, or refused", async ({ page, view }) => {
  await page.goto(await view(particles()));
  const white = page.getByLabel("to", { exact: true });
  await white.fill("0,5");
  await white.press("Enter");
  await expect(page).toHaveURL(/white=0\.5/);
  await white.fill("half");
  await white.press("Enter");
  await expect(page.getByRole("alert")).toHaveText("not a number");
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(white).toHaveValue("1");
});

test("filters find formats, hashes and buffers, and say when nothing matches", async ({
  page,
  view,
}) => {
  const address = await view(particles());
  const hash = sqlValue(particles(), "SELECT substr(max(hash), 1, 12) FROM shaders");
  const event = sqlValue(particles(), "SELECT max(event) FROM bindings WHERE name = 'Emitter'");
  for (const [place, words, found] of [
    ["resources", "r8g8b8a8", "Back buffer"],
    ["shaders", hash, hash.slice(0, 8)],
    [`event?event=${event}&tab=constants`, "emitter", "gravity"],
  ] as const) {
    await page.goto(`${address}#/${place}`);
    const filter = page.getByRole("searchbox", { name: "Filter" });
    await filter.fill("no such thing");
    await expect(page.getByText(/Nothing matches|No constant or buffer/)).toBeVisible();
    await filter.fill(words);
    await expect(page.locator(".chooser, .constants").first()).toContainText(found);
  }
});

test("a copy shows what it wrote, and a buffer has a before and an after", async ({
  page,
  view,
}) => {
  const address = await view(particles());
  const [event, name] = sqlValue(
    particles(),
    "SELECT event, name FROM uses JOIN resources ON id = resource WHERE kind = 'copy' AND writes LIMIT 1",
  ).split("|");
  await page.goto(`${address}#/image?event=${event}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name ?? "");
  await page.getByRole("button", { name: "Before" }).click();
  await expect(page.getByText(`at event ${event}`)).toBeVisible();
  await page.getByLabel("Search events").fill("Present");
  await expect(page.getByRole("treeitem")).toHaveText([/Present.*Back buffer/]);
});

test("the console keeps its text, runs again and stops", async ({ page, view }) => {
  await page.goto(`${await view(particles())}#/sql`);
  const endless =
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n";
  await page.getByLabel("Query").fill(endless);
  for (const tab of ["Graph", "SQL"])
    await page.getByRole("link", { name: tab, exact: true }).click();
  await expect(page.getByLabel("Query")).toHaveValue(endless);
  for (let turn = 0; turn < 2; ++turn) {
    await page.getByRole("button", { name: "Run" }).click();
    await expect(page.getByRole("status")).toHaveText("Running…");
    await page.getByRole("button", { name: "Stop" }).click();
    await expect(page.getByRole("alert")).toContainText("stopped");
  }
});

test("a comparison keeps its pair after a link, and a wrong file leads on", async ({
  page,
  view,
}) => {
  const address = await view(particles(), particles(), made("slower.frame"), particles());
  await page.goto(`${address}#/compare?other=2`);
  await page.getByRole("row", { name: "time_step" }).first().getByRole("link").nth(1).click();
  await expect(page).toHaveURL(/file=2/);
  await page.getByRole("link", { name: "Compare" }).click();
  await expect(page.locator(".caption")).toContainText(["particles", "slower"]);
  await page
    .getByRole("row", { name: /results.*Bloom 1/ })
    .first()
    .getByText("Bloom 1")
    .click();
  await expect(page.locator(".filmstrip [aria-current=true]")).toContainText("Bloom 1");
  await page.goto(`${address}#/image?file=9`);
  await page.getByRole("link", { name: "Open slower.frame" }).click();
  await expect(page.getByRole("img", { name: "Image" })).toBeVisible();
});
