import type { Workspace } from "../../src/core/workspace.js";
import { fix } from "../fix/in-process.js";
import { CHANGE, HALF, shopRepo, TAX, TOTAL } from "../fix/shop.js";

const BUGS = [TOTAL, CHANGE, HALF, TAX];

/**
 * Seconds that the loop itself takes for each test-first fix, in a repository with this many other files.
 * Only the test commands are taken off: both reviews and the instant loopback model are counted in.
 */
export async function measureFix({ files, dirty }: { files: number; dirty: boolean }): Promise<number> {
  const others = Array.from({ length: files }, (_, n) => [`lib/${n % 100}/${n}.js`, `export const n${n} = ${n};\n`]);
  const repo = shopRepo({}, Object.fromEntries(others));
  if (dirty) repo.write({ "notes.txt": "Uncommitted\n" });

  // A review with nothing to fix loads the libraries, which any run pays for once.
  await fix(shopRepo(), []);

  let commandMs = 0;
  const wrap = (workspace: Workspace): Workspace => ({
    ...workspace,
    async run(command, options) {
      const run = await workspace.run(command, options);
      commandMs += run.milliseconds;
      return run;
    },
  });
  const started = performance.now();
  const { fixes } = await fix(repo, BUGS, { wrap, timed: true, scope: { kind: "branch" } });
  if (fixes.applied.length !== BUGS.length) throw new Error(`Not every bug was fixed. ${fixes.reason}`);
  return (performance.now() - started - commandMs) / 1000 / BUGS.length;
}
