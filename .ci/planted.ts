import { findings, type Script, verifyAll } from "../__tests__/support/messages-script.js";
import { createRepo, type TestRepo } from "../__tests__/support/repo.js";

const GUARD = "  requireOwner(user, id);";
const QUERY = `  return db.query("SELECT * FROM orders WHERE id = " + id);`;
const ORDERS = "src/my orders/menü [id].js";

/** A branch `feature` that has defects for both the built-in checks and the model, in a file with an awkward name. */
export function plantedRepo(): TestRepo {
  const body = (...lines: string[]) => ["export function order(user, id) {", ...lines, "}", ""].join("\n");
  const repo = createRepo({ [ORDERS]: body(GUARD, "  return db.orders.get(id);") });
  repo.branch("feature").commit({
    [ORDERS]: body(QUERY),
    "src/deploy.js": `export const token = "${["ghp", "aB3dE6gH9".repeat(4)].join("_")}";\n`,
    "docs/guide.md": `${"<".repeat(7)} HEAD\nOne\n${"=".repeat(7)}\nTwo\n${">".repeat(7)} main\n`,
  });
  return repo;
}

const claim = (side: string, quote: string, fields: object) => ({
  path: ORDERS,
  side,
  line: 2,
  evidence: [{ path: ORDERS, side, line: 2, quote }],
  failurePath: "A request with another `id` {or a crafted one} reaches the query.",
  impact: "Anyone can read any order.",
  correction: "Check the owner, and pass the id as a parameter.",
  confidence: "high",
  ...fields,
});

/** The model finds one defect in added code and one in deleted code. */
export const plantedScript: Script = {
  "lane:security": findings(
    claim("head", QUERY, { priority: "P0", category: "security", title: "The id is pasted into SQL" }),
    claim("base", GUARD, { priority: "P1", category: "access", title: "The owner is no longer checked" }),
  ),
  ...verifyAll,
};
