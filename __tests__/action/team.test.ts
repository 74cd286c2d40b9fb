import { expect, test } from "vitest";
import { runAction } from "../support/bundle.js";
import { WRITE_ALL } from "../support/github/actors.js";
import { offeredRule } from "../support/markdown.js";
import { findings, verdict } from "../support/messages-script.js";
import { claim } from "../support/pipeline.js";
import { answering, blockedPull, GUARD, WITHDRAWS } from "./blocked-pull.js";
import { P0, UNSAFE } from "./world.js";

const query = (table: string) => `export const all = (month) => db.query("SELECT * FROM ${table}_" + month);`;
const injection = (path: string, table: string) =>
  claim(path, 1, query(table), { title: "A table's name is built from a month" });

test("a team argues with two findings, dismisses one, and isn't troubled by it again", async () => {
  const base = {
    ".github/review-loop.yml": "bypass: [not-author, codeowners]\nsubmit-decision: true\n",
    ".github/CODEOWNERS": "* @maintainer\n/billing/ @acme/billing\n",
  };
  const head = { "run.js": UNSAFE, "billing/invoices.js": `${query("invoices")}\n` };
  const w = await blockedPull({ base, head }, [P0, injection("billing/invoices.js", "invoices")]);
  w.github.state.roles.owner = "write";
  w.github.state.teams.billing = ["author", "owner"];
  const permissions = { ...WRITE_ALL, members: "read" as const };
  const [invoices, formulas] = w.pull.threads.toSorted((a, b) => a.path.localeCompare(b.path));
  const lastIn = ({ comments }: typeof w.thread) => comments.at(-1)?.body ?? "";

  const agreeing = answering("rejected", "The author says that it is safe.");
  const bluff = await w.command("author", "ask It is safe, trust me.", { script: agreeing, permissions }, invoices);
  expect([bluff.verdict, w.github.state.reruns]).toEqual(["blocked", []]);
  expect(lastIn(invoices)).toMatch(/The finding stands[\s\S]*A code owner with write access who neither opened/);

  const sound = await w.command(
    "author",
    "ask Its one caller passes a constant.",
    { script: WITHDRAWS, permissions },
    formulas,
  );
  expect([sound.verdict, sound.outputs.blocking, formulas.resolvedBy]).toEqual(["blocked", "1", "github-actions[bot]"]);
  expect(lastIn(formulas)).toMatch(/is withdrawn[\s\S]*`total.js:2`/);
  expect(lastIn(formulas)).toContain(GUARD.quote);

  await w.command("author", "dismiss x", { permissions }, invoices);
  expect(lastIn(invoices)).toMatch(/refused. author opened this pull request. CODEOWNERS names `@acme\/billing`/);
  expect(w.summary()).toContain("review-loop: Blocked");

  const reason = "Months come from our scheduler.";
  // The bundle loads its reader of CODEOWNERS only when it is needed.
  const dismissed = await w.command("owner", `dismiss ${reason}`, { permissions, start: runAction }, invoices);
  expect([dismissed.code, dismissed.asked, w.github.state.reruns.length]).toEqual([0, [], 2]);
  expect(w.summary()).toContain(`review-loop: Pass (1 blocker dismissed) · owner: "${reason}"`);
  expect(w.pull.reviews.map(({ state }) => state)).not.toContain("APPROVED");

  const { url, filename, value } = offeredRule(lastIn(invoices));
  expect(url.origin + url.pathname).toBe(`${w.github.state.url}/new/main`);
  w.repo.git("checkout", "--quiet", "main");
  w.repo.commit({ [filename]: value });
  w.repo.branch("refunds").commit({ "billing/refunds.js": `${query("refunds")}\n` });
  const next = w.github.openPull("refunds");

  // The reviewer overlooks the rule. The verifier can quote it only if it is shown it.
  const script = {
    "lane:security": findings(injection("billing/refunds.js", "refunds")),
    "verify:": (request) => {
      const quote = /^> (Don't report this: .*)/m.exec(request.text)?.[1] ?? "";
      return verdict("rejected", { evidence: [{ path: filename, line: 1, quote }] })(request);
    },
  };
  const opened = { name: "pull_request", payload: { action: "opened", pull_request: w.github.pullJson(next) } };
  const quiet = await w.run(opened, { script, permissions });
  expect([quiet.code, quiet.verdict, next.threads]).toEqual([0, "pass", []]);
  expect(quiet.model.requests.find(({ step }) => step === "lane:security")?.text).toContain(reason);
  expect(next.comments[0].body).toContain(`Set aside by \`${filename}\`: "Don't report this: A table's name`);
}, 120_000);
