// Walks through a capture of the sample. The expected values are those of samples/particles.
import { expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { centreColour, changedCopy, made, pointAt, run, sqlValue, test } from "./product";

const particles = () => made("particles.frame");
const drawOf = (marker: string, kind = "draw") =>
  sqlValue(
    particles(),
    `SELECT event FROM draws JOIN markers m ON m.id = marker WHERE name = '${marker}' AND kind = '${kind}'`,
  );
const valueOf = (page: Page, name: string) =>
  page
    .getByRole("row")
    .filter({ has: page.getByRole("cell", { name, exact: true }) })
    .getByRole("cell")
    .nth(3);

test("from a pixel to its pass, a draw and a named constant", async ({ page, view }) => {
  await page.goto(await view(particles()));
  const film = page.getByRole("navigation", { name: "Passes" });
  await expect(film.locator("[aria-current=true]")).toContainText("Present");

  // A pixel in the bonfire, whose bytes `export` gives by another way.
  const [x, y] = [160, 108];
  const present = sqlValue(particles(), "SELECT id FROM checkpoints WHERE kind = 'present'");
  run("export", particles(), "--checkpoint", present, "-o", made("present.raw"));
  const bytes = [
    ...readFileSync(made("present.raw"))
      .subarray(4 * (y * 320 + x))
      .subarray(0, 4),
  ];
  await page.mouse.click(...(await pointAt(page, x, y)));
  await expect(page).toHaveURL(new RegExp(`x=${x}&y=${y}`));
  const shown = (await page.getByLabel("Texel").innerText()).match(/(?<=[RGBA] )[\d.]+/g);
  expect(shown?.map((value) => Math.fround(Number(value)))).toEqual(
    bytes.map((byte) => Math.fround(byte / 255)),
  );
  await page.getByRole("button", { name: "Zoom in" }).click();
  await expect.poll(() => centreColour(page)).toEqual(bytes);

  const history = page.getByRole("region", { name: "Pixel history" });
  await history.getByRole("link", { name: "Tone map" }).click();
  await page
    .getByRole("region", { name: "Reads" })
    .getByRole("link", { name: "HDR colour" })
    .click();
  await expect(history.getByRole("link")).toContainText(["Initial", "Scene", /Particles.*changed/]);

  const readout = async (step: string) =>
    `${x}, ${y} ${await history.getByRole("link", { name: step }).locator(".channels").textContent()}`;
  await expect(page.getByLabel("Texel")).toHaveText(await readout("Particles"));
  await page.getByRole("button", { name: "Before" }).click();
  await expect(page.getByLabel("Texel")).toHaveText(await readout("Scene"));
  await page.getByRole("button", { name: "Change" }).click();
  await expect(page.getByText(/[1-9][\d,]* texels changed since/)).toBeVisible();

  await page.getByRole("region", { name: "Draws" }).getByRole("link", { name: "Bonfire" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(
    `${drawOf("Bonfire")} DrawInstanced`,
  );
  await expect(page.getByRole("link", { name: "Bonfire pool" })).toBeVisible();
  await page.getByRole("link", { name: "Constants" }).click();
  await page.reload(); // The address alone brings the view back.
  // world/effect_catalogue.cpp and world/layout.h
  await expect(valueOf(page, "gravity")).toHaveText("0 5.6 0");
  await expect(valueOf(page, "origin")).toHaveText("0 0.75 0");
  await expect(valueOf(page, "first_size")).toHaveText("0.42");
  await expect(valueOf(page, "time_step")).toHaveText("0.125");

  await page.getByRole("link", { name: "Pipeline", exact: true }).click();
  await expect(page.getByRole("region", { name: "Blend State" })).toContainText("INV_SRC_ALPHA");
  await page.getByRole("navigation", { name: "Parts of the draw" }).getByText("Shaders").click();
  await expect(page.getByLabel("Disassembly")).toContainText("ps_5_0");
});

test("the ground's mesh is the square of world/scenery.cpp", async ({ page, view }) => {
  await page.goto(`${await view(particles())}#/event?event=${drawOf("Ground")}&tab=mesh`);
  const corners = ["120 0 120", "120 0 -120", "-120 0 -120", "-120 0 120"];
  await expect(page.locator("tbody td:nth-child(3)")).toHaveText(
    [0, 1, 2, 0, 2, 3].map((index) => corners[index] ?? ""),
  );
  const drawn = (canvas: HTMLCanvasElement) =>
    canvas
      .getContext("2d")
      ?.getImageData(canvas.width / 2 - 2, canvas.height / 2 - 2, 4, 4)
      .data.some(Boolean);
  // The diagonal crosses the centre.
  await expect.poll(() => page.getByRole("img", { name: "Wireframe" }).evaluate(drawn)).toBe(true);
});

test("a buffer is typed by reflection, or by a layout", async ({ page, view }) => {
  await page.goto(`${await view(particles())}#/event?event=${drawOf("Bonfire", "dispatch")}`);
  await page
    .getByRole("row", { name: "UAV" })
    .filter({ hasText: "Bonfire pool" })
    .getByText("After")
    .click();
  await expect(page.locator("th")).toContainText([
    "float3 position",
    "float life_left",
    "float3 velocity",
    "float lifetime",
  ]);
  const x = await page.locator("tbody .scalars > span").first().innerText();
  await page.getByLabel("Layout").fill("uint bits");
  await page.keyboard.press("Enter");
  await expect(page.locator("tbody .scalars").first()).toHaveText(
    String(new Uint32Array(Float32Array.of(Number(x)).buffer)[0]),
  );
  await page.getByLabel("Layout").fill("flaot x");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("flaot");
});

test("the graph shows which pass feeds which", async ({ page, view }) => {
  await page.goto(`${await view(particles())}#/graph`);
  const arrows = page.locator(".edge title");
  await expect(arrows.first()).toBeAttached();
  const ends = (await arrows.allTextContents()).map((title) => title.replace(/:.*/, ""));
  expect(ends).toEqual(
    expect.arrayContaining([
      "Simulate → Particles",
      "Shadows → Scene",
      "Particles → Tone map",
      "Grow → Tone map",
      "Tone map → Present",
    ]),
  );
  expect(ends).not.toContain("Scene → Tone map");
});

test("two captures are compared", async ({ page, view }) => {
  await page.goto(`${await view(particles(), made("slower.frame"), particles())}#/compare`);
  await expect(page.getByRole("row", { name: "time_step" }).first()).toContainText(
    /0\.125\s*0\.0625/,
  );
  await expect(page.getByRole("button", { name: "texels differ" })).toBeVisible();
  await page.getByLabel("B", { exact: true }).first().selectOption({ index: 2 });
  await expect(page.getByText("The two captures agree")).toBeVisible();
  await expect.poll(() => centreColour(page, "Difference")).toEqual([0, 0, 0, 255]);
});

test("the console runs SQL, and says what is wrong with it", async ({ page, view }) => {
  await page.goto(`${await view(particles())}#/sql`);
  await page.getByLabel("Query").fill("SELECT width FROM resources WHERE name = 'Bloom 0'");
  await page.keyboard.press("Control+Enter");
  await expect(page.locator("td.number")).toHaveText(["160"]);
  await page.getByLabel("Query").fill("SELECT * FROM passess");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByRole("alert")).toContainText("no such table: passess");
});

test("names stay text in every view, and T changes its theme", async ({ page, view }) => {
  const name = `<script>document.title='run'</script><img src=x>'"&`;
  const quoted = `'${name.replaceAll("'", "''")}'`;
  const file = changedCopy(
    "particles.frame",
    "names.frame",
    ["resources", "markers", "pipelines"]
      .map((table) => `UPDATE ${table} SET name = ${quoted};`)
      .join("") + `INSERT INTO gaps VALUES (1, ${quoted}, NULL, NULL, ${quoted})`,
  );
  const address = await view(file, file);
  const draw = `event?event=${drawOf("Ground")}`;
  const places = [
    "image",
    draw,
    `${draw}&tab=constants`,
    `${draw}&tab=pipeline`,
    `${draw}&tab=root`,
    "resources",
    "buffer?checkpoint=1",
    "shaders",
    "graph",
    "findings",
    "compare",
    "sql?query=SELECT name FROM markers",
  ];
  for (const place of places) {
    await page.goto(`${address}#/${place}`);
    await page.reload();
    await expect(
      page.getByRole("main").getByText(name).filter({ visible: true }).first(),
    ).toBeVisible();
    await expect(page.locator("body script, img, [role=alert]")).toHaveCount(0);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const before = await background();
    await page.keyboard.press("t");
    expect(await background()).not.toBe(before);
  }
  await page.getByLabel("Search events").fill(name);
  await expect(page.getByRole("treeitem", { name: "CopyBufferRegion" }).first()).toContainText(
    name,
  );
  await expect(page).toHaveTitle("names.frame · Frameproof");
});

const largeFile = () =>
  changedCopy(
    "particles.frame",
    "large.frame",
    `WITH RECURSIVE n(id) AS (SELECT max(id) + 1 FROM event_rows UNION ALL SELECT id + 1 FROM n WHERE id < 150000)
     INSERT INTO event_rows (id, call, arguments) SELECT n.id, call, arguments FROM n, event_rows e WHERE e.id = ${drawOf("Sky")}`,
  );

test("a large capture shows its passes and an image before its events come", async ({
  page,
  view,
}) => {
  let release = () => {};
  const released = new Promise<void>((done) => (release = done));
  await page.route("**/api/sql*", async (route) => {
    if (route.request().postData()?.includes("contents WHERE NOT 0")) await released;
    await route.continue();
  });
  await page.goto(await view(largeFile()));
  await expect(page.getByRole("treeitem", { name: "Shadows" })).toBeVisible();
  await expect(page.locator("canvas[role=img]").first()).toBeVisible();
  await expect(page.getByText("Loading… · 11 passes")).toBeVisible();
  release();
  await expect(page.getByText("150,000 events")).toBeVisible();
});

test("the tree holds 150,000 events, and keys and search reach them", async ({ page, view }) => {
  await page.goto(`${await view(largeFile())}#/event`);
  await expect(page.getByText("150,000 events")).toBeVisible();
  const [rows, chosen] = [
    page.getByRole("treeitem"),
    page.getByRole("treeitem", { selected: true }),
  ];
  for (const key of ["e", "End"]) await page.keyboard.press(key);
  await expect(chosen).toContainText("150000");
  await page.keyboard.press("ArrowUp");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("149999 DrawInstanced");
  await expect(chosen).toBeInViewport();
  expect(await rows.count()).toBeLessThan(50);

  await page.keyboard.press("/");
  await page.keyboard.type("TONE MAP");
  await expect(rows).toContainText(["Post", "Tone map", "DrawInstanced 3, 1"]);
  await expect(rows).toHaveCount(3);
});
