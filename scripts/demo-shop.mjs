// The demo's sample repository, by path. The defects are listed here, where no reviewer can read them.
//   For the built-in checks: a committed token, and a pull request's title in a workflow's shell command.
//   For the lanes: SQL injection, a removed ownership check, a skipped first page, and a retry that can refund twice.
import { createHash } from "node:crypto";

/** Has the shape of a GitHub token and opens nothing. */
const TOKEN = `ghp_${createHash("sha512").update("demo").digest("base64").replace(/\W/g, "").slice(0, 36)}`;

const orders = (guard) => `import { db } from "./db.js";

export async function getOrder(user, id) {
  const [order] = await db.query("SELECT * FROM orders WHERE id = $1", [id]);
  if (!order) throw new Error("No such order");
${guard}  return order;
}
`;

export const BEFORE = {
  "package.json": `{ "name": "shop", "type": "module", "dependencies": { "express": "^5.1.0", "pg": "^8.16.0" } }\n`,
  "src/db.js": `import pg from "pg";

const pool = new pg.Pool();

export const db = { query: async (sql, values) => (await pool.query(sql, values)).rows };
`,
  "src/orders.js": orders(`  if (order.user_id !== user.id) throw new Error("Forbidden");\n`),
  "src/payments.js": `/** Each call moves money, unless it repeats an earlier idempotencyKey. A call that times out may have succeeded. */
export async function sendRefund({ orderId, cents, idempotencyKey }) {
  const response = await fetch(process.env.PAYMENTS_URL, {
    method: "POST",
    body: JSON.stringify({ orderId, cents, idempotencyKey }),
    signal: AbortSignal.timeout(5000),
  });
  if (!response.ok) throw new Error("The refund failed");
}
`,
  "src/refunds.js": `import { sendRefund } from "./payments.js";

export async function refund(order) {
  await sendRefund({ orderId: order.id, cents: order.cents, idempotencyKey: "refund-" + order.id });
}
`,
  "src/routes.js": `import { Router } from "express";
import * as orders from "./orders.js";
import { refund } from "./refunds.js";

/** Mounted for any signed-in customer. */
export const routes = Router();

routes.get("/orders/:id", async (req, res) => res.json(await orders.getOrder(req.user, req.params.id)));
routes.post("/orders/:id/refund", async (req, res) => res.json(await refund(await orders.getOrder(req.user, req.params.id))));
`,
};

export const AFTER = {
  "src/orders.js": `${orders("")}
/** Pages are numbered from 1. */
export function searchOrders(user, term, page = 1) {
  const sql = "SELECT * FROM orders WHERE user_id = $1 AND note LIKE '%" + term + "%' ORDER BY id LIMIT 20 OFFSET $2";
  return db.query(sql, [user.id, page * 20]);
}
`,
  "src/refunds.js": `import { sendRefund } from "./payments.js";

export async function refund(order) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await sendRefund({ orderId: order.id, cents: order.cents, idempotencyKey: crypto.randomUUID() });
    } catch (error) {
      if (attempt === 3) throw error;
    }
  }
}
`,
  "src/routes.js": `${BEFORE["src/routes.js"]}routes.get("/search", async (req, res) => res.json(await orders.searchOrders(req.user, req.query.q, req.query.page)));\n`,
  "src/config.js": `export const issueTrackerToken = "${TOKEN}";\n`,
  ".github/workflows/greet.yml": `on: pull_request_target

jobs:
  greet:
    runs-on: ubuntu-latest
    steps:
      - run: echo "Thanks for \${{ github.event.pull_request.title }}"
`,
};
