import { afterAll, beforeAll, beforeEach } from "vitest";
import { openCheckout } from "../../src/adapters/git/checkout.js";
import { createSecrets } from "../../src/adapters/secrets.js";
import type { FrozenCommits } from "../../src/core/change.js";
import type { Checkout } from "../../src/core/checkout.js";
import type { Receipt } from "../../src/core/receipt.js";
import { settingsSchema } from "../../src/core/settings.js";
import { decodeReceipt, encodeReceipt } from "../../src/receipt/codec.js";
import { type ReviewRequest, review } from "../../src/review/review.js";
import { createEngine } from "../../src/run/engine.js";
import { readChange } from "../../src/scope/change.js";
import { freeze } from "../../src/scope/freeze.js";
import { findings, type Script, verifyAll } from "./messages-script.js";
import { type MessagesServer, type MessagesServerOptions, startMessagesServer } from "./messages-server.js";
import { remember, remembering } from "./remember.js";
import { builtOnce, createRepo, type Files, gitEnv, type TestRepo } from "./repo.js";

export interface Run extends Partial<Omit<ReviewRequest, "settings" | "change">> {
  script?: Script;
  settings?: Record<string, unknown>;
  keyless?: boolean;
  permission?: () => Promise<number>;
  signal?: AbortSignal;
  timeLeft?: () => number;
  paths?: string[];
  env?: NodeJS.ProcessEnv;
}

/** A repository on the branch `work`, one commit ahead of `main`. */
export function changed(base: Files, head: Files, message?: string): TestRepo {
  return builtOnce(["changed", base, head, message], () => {
    const repo = createRepo({ "README.md": "# Sample\n", ...base }).branch("work");
    repo.commit(head, message);
    return repo;
  });
}

/** A well-formed claim that quotes one line. */
export function claim(path: string, line: number, quote: string, fields: Record<string, unknown> = {}) {
  const side = fields.side ?? "head";
  return {
    path,
    side,
    line,
    priority: "P0",
    category: "security",
    title: `Unsafe ${quote.trim()}`,
    failurePath: "A request's text reaches this line unchecked.",
    evidence: [{ path, side, line, quote }],
    impact: "Anyone can run code.",
    correction: "Check the text first.",
    confidence: "high",
    ...fields,
  };
}

/** The commits that `freeze` finds for `main..HEAD`, for one start of git where it takes several. */
export async function sinceMain(repo: TestRepo): Promise<FrozenCommits> {
  const [policy, head] = [repo.looseRef("refs/heads/main") ?? repo.git("rev-parse", "main"), repo.head()];
  const base = await remember(["merge-base", policy, head], async () => repo.git("merge-base", policy, head));
  return { base, head, policy, uncommitted: false };
}

interface PipelineOptions extends MessagesServerOptions {
  /** Under each run's own. Naming one lane spares the requests of the others. */
  settings?: Run["settings"];
}

/** Call at the top of a test file: the real engine, in process, on real git and a loopback Messages server. */
export function usePipeline({ settings: usual, ...options }: PipelineOptions = {}) {
  let server: MessagesServer;
  beforeAll(async () => {
    server = await startMessagesServer(options);
  });
  beforeEach(() => server.reset());
  afterAll(() => server.close());

  async function within<T>(repo: TestRepo, run: Run, work: (...args: Parameters<typeof review>) => Promise<T>) {
    const {
      script,
      settings: given,
      keyless,
      permission,
      paths,
      timeLeft,
      env = {},
      signal = new AbortController().signal,
      ...rest
    } = run;
    server.reset(script);
    const secrets = createSecrets();
    let checkout: Promise<Checkout> | undefined;
    const open = () => {
      checkout ??= openCheckout(repo.root, { env: gitEnv });
      return checkout;
    };
    try {
      const key = keyless ? {} : { "anthropic-api-key": server.key };
      // The samples are small, and most tests script a brief.
      const settings = settingsSchema.parse({ ...key, "base-url": server.url, depth: "standard", ...usual, ...given });
      const frozen = paths ? await freeze(await open(), { kind: "paths", paths }) : await sinceMain(repo);
      const objects = remembering(async () => (await open()).repo);
      const change = await readChange(objects, frozen, settings);
      const engine = await createEngine(settings, {
        env,
        root: repo.root,
        repo: objects,
        secrets,
        signal,
        timeLeft,
        permission,
        progress: () => {},
      });
      return await work({ change, settings, ...rest }, engine);
    } finally {
      await (await checkout)?.close();
    }
  }

  /** Reviews `main..HEAD`. The receipt has been through its codec, as it would be between two runs. */
  async function run(repo: TestRepo, given: Run = {}) {
    const result = await within(repo, given, review);
    const requests = [...server.requests];
    if (server.refusals.some((refusal) => !/too long|invalid API key/.test(refusal)))
      throw new Error(server.refusals.join("\n"));
    return {
      ...result.review,
      receipt: decodeReceipt(encodeReceipt(result.receipt, 60_000)) as Receipt,
      requests,
      /** The step of each request, without the finding's id, in order of name. */
      asked: requests.map(({ step }) => step.replace(/^verify:.*/, "verify")).sort(),
      statuses: Object.fromEntries(result.review.files.map(({ path, status }) => [path, status])),
      first: (step: string) => {
        const request = requests.find((each) => each.step.startsWith(step));
        if (!request) throw new Error(`No request was made for ${step}.`);
        return request;
      },
    };
  }

  const receipts = new Map<string, Receipt>();

  /** The receipt of a first review in which the lanes raise these claims, all true. Each such review is run once. */
  async function firstReceipt(repo: TestRepo, ...raised: ReturnType<typeof claim>[]): Promise<Receipt> {
    const key = JSON.stringify([repo.looseRef("refs/heads/main"), repo.head(), raised]);
    const script = { "lane:": findings(...raised), ...verifyAll };
    const receipt = receipts.get(key) ?? (await run(repo, { script })).receipt;
    receipts.set(key, receipt);
    return structuredClone(receipt);
  }

  return { run, within, firstReceipt };
}

/** `count` distinct lines of JavaScript. */
export function filler(name: string, count: number): string {
  return Array.from({ length: count }, (_, index) => `export const ${name}${index} = ${index} * 1000003;\n`).join("");
}

/** The same at 200 bytes a line, for a test that needs the bytes. Each definition takes time to look up. */
export function wideFiller(name: string, count: number): string {
  return filler(name, count).replace(/.+/g, (line) => `${line} //`.padEnd(199, " and so on"));
}
