// The lab's page.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { audit, LAPTOP, launch, PHONE, Table } from "./table.mjs";

const browser = await launch();
after(() => browser.close());

test("rule sets are compared, and the result follows a slider", async (t) => {
  const table = new Table(browser);
  t.after(() => table.close());
  table.terminal("new --rules srd-2014");
  await table.serve();
  const gm = await table.open(LAPTOP);
  gm.setDefaultTimeout(120_000);
  await gm.getByRole("link", { name: "Lab", exact: true }).click();
  await gm.locator("select[name=adventure]").selectOption("intrigue");
  await gm.getByRole("checkbox", { name: "Rally" }).check();
  await gm.getByText("Runs and dice").click();
  await gm.locator("select[name=runs]").selectOption("500");
  await gm.getByRole("button", { name: "Simulate" }).click();
  await gm.getByText("Rally: the worst run").waitFor();
  await gm.locator("input[name=level]").fill("9");
  await gm.getByText("party of level 9").waitFor();
  await audit(gm);
  await gm.setViewportSize(PHONE.viewport ?? { width: 360, height: 740 });
  await audit(gm);

  await gm.locator("select[name=runs]").selectOption("200000");
  await gm.getByRole("button", { name: "Cancel" }).click();
  await gm.getByText("press Simulate").waitFor();
  assert.deepEqual(table.errors, []);
});
