// What a GM does between rests: a level-up, a ritual, a large party, and tidying the list of campaigns.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { audit, LAPTOP, launch, openForm, PHONE, shows, Table } from "./table.mjs";

const browser = await launch();
after(() => browser.close());

/**
 * @param {import("node:test").TestContext} t
 * @param {...string} lines
 */
async function serve(t, ...lines) {
  const table = new Table(browser);
  t.after(() => table.close());
  table.terminal(...lines);
  await table.serve();
  return table;
}

/** @param {string} name */
const caster = (name) => `add ${name} --max-hp 30 --hit-dice 5d8 --slots 4,3,2 --pool channel-divinity=1/short`;

test("a level-up starts from the sheet of whoever is picked, and a slip marks its field", async (t) => {
  const table = await serve(t, "new --rules srd-2014", caster("Ana"), "add Tom --max-hp 44 --hit-dice 5d10 --armour heavy");
  const gm = await table.open(LAPTOP);
  await gm.getByRole("link", { name: "Actions", exact: true }).click();
  const form = await openForm(gm, "edit");
  await form.getByRole("radio", { name: "Ana" }).click();
  await form.locator("[name='all.slots'][value='4,3,2']").waitFor();
  await audit(gm);
  await gm.keyboard.press("ArrowRight");
  await form.locator("[name='all.armour'][value=heavy]:checked").waitFor();
  await form.locator("[name='all.hit-dice']").fill("six");
  await form.locator("[name='all.hit-dice'][aria-invalid]").waitFor();
  await form.locator("[name='all.hit-dice']").fill("6d10");
  await form.locator("footer .primary").click();
  await form.waitFor({ state: "hidden" });
  assert.match(table.terminal("log") ?? "", /edit Tom --hit-dice 6d10\n/);
  assert.deepEqual(table.errors, []);
});

test("a ritual takes a skill and a DC for each who helps, and tells its odds", async (t) => {
  const table = await serve(t, "new --rules reluria --seed 1", ...["Ana", "Bo", "Cy"].map(caster), "report Bo died");
  const gm = await table.open(LAPTOP);
  await gm.getByRole("button", { name: /^Resurrect/ }).click();
  await gm.getByLabel("Skill").last().fill("Religion");
  await gm.getByLabel("DC", { exact: true }).last().fill("11");
  // Half the time the DC falls by 3, and otherwise it rises by 1.
  await gm.getByRole("region", { name: "Odds" }).filter({ hasText: "dead → up (60%)" }).waitFor();
  await audit(gm);
  await gm.locator("footer .primary").click();
  await gm.locator("#latest", { hasText: "to help the ritual" }).waitFor();
  assert.deepEqual(table.errors, []);
});

test("a party of eight fits a small laptop, and a rest spends dice at a tap", async (t) => {
  const party = ["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"];
  const table = await serve(t, "new --rules adventurers-fatigue --seed 1", ...party.map(caster), "damage Bo 30", "damage Hal 20");
  const gm = await table.open({ viewport: { width: 1280, height: 720 } });
  await gm.evaluate(() => document.fonts.ready);
  const last = await gm.getByRole("article", { name: "Hal" }).boundingBox();
  assert(last && last.y + last.height <= 720, JSON.stringify(last));
  await audit(gm);
  await gm.getByRole("article", { name: "Hal" }).getByRole("button", { name: /^Use: level 2/i }).click();
  await shows(gm, "Hal", "2/3");
  table.terminal("heal Bo 5");
  await shows(gm, "Bo", "5/30");
  const form = await openForm(gm, "rest short");
  await form.getByRole("button", { name: "auto" }).click();
  await form.locator("footer .primary").click();
  await gm.locator(".clock", { hasText: /Day 1 (?!08:00)/ }).waitFor();
  assert.notEqual(table.terminal("get Hal hp"), "10");
  assert.deepEqual(table.errors, []);
});

test("a campaign is backed up, renamed, put away, brought back and restored", async (t) => {
  const table = await serve(t, "new --rules srd-2014", caster("Ana"));
  const gm = await table.open(PHONE);
  await gm.getByRole("link", { name: "File", exact: true }).click();
  const [backup] = await Promise.all([gm.waitForEvent("download"), gm.getByRole("link", { name: "Download a backup" }).click()]);
  await gm.getByRole("main").getByRole("link", { name: "All campaigns" }).click();
  await gm.getByRole("link", { name: "Rename or put away Game" }).click();
  await gm.getByLabel("New name").fill("Salt & Smoke");
  await audit(gm);
  await gm.keyboard.press("Enter");
  await gm.getByRole("link", { name: "Rename or put away Salt & Smoke" }).click();
  await gm.getByRole("button", { name: "Put it away" }).click();
  await gm.getByText("Put away (1)").click();
  await audit(gm);
  await gm.getByRole("button", { name: "Bring back Salt & Smoke" }).click();
  await gm.getByRole("link", { name: "Salt & Smoke", exact: true }).waitFor();
  await gm.getByText("Open a backup").click();
  await gm.locator("[type=file]").setInputFiles(await backup.path());
  await gm.getByRole("button", { name: "Start", exact: true }).click();
  await shows(gm, "Ana", "30/30");
  assert.deepEqual(table.errors, []);
});
