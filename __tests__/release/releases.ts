// Opens what each release left in stored/.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inflateSync } from "node:zlib";
import { onTestFinished } from "vitest";
import { runActionInProcess } from "../action/in-process.js";
import { runCliInProcess } from "../cli/in-process.js";
import type { StoredPull } from "../support/github/state.js";
import { createRepo, type TestRepo } from "../support/repo.js";
import { filesUnder, Product, type Starters } from "./product.js";

const STORED = fileURLToPath(new URL("stored", import.meta.url));

export const IN_PROCESS: Starters = { command: runCliInProcess, action: runActionInProcess };

class Release {
  readonly version: string;

  constructor(version: string) {
    this.version = version;
  }

  files = (folder: string) => filesUnder(join(STORED, this.version, folder));
  text = (path: string) => readFileSync(join(STORED, this.version, path), "utf8");
  json = (path: string) => JSON.parse(this.text(path));

  /** A scene's repository on `feature`, with the object ids that it had and what the release kept in its git folder. */
  repo(scene: string): TestRepo {
    const repo = createRepo();
    repo.gitWith(this.text(`${scene}/history.txt`), "fast-import", "--quiet");
    for (const [path, bytes] of Object.entries(this.files(scene))) {
      if (path.startsWith("state/")) repo.write({ [path.replace("state", ".git/review-loop")]: bytes });
    }
    return repo.switch("feature");
  }

  /** A scene's pull request on the loopback GitHub, with every comment, thread and review as it was. */
  async pullRequest(scene: string, { file = "pull.json", start = IN_PROCESS } = {}) {
    const hosted = await new Product(start).pullRequest(this.repo(scene));
    onTestFinished(hosted.github.close);
    const { headCommit, ...said }: StoredPull = this.json(`${scene}/${file}`);
    if (hosted.pull.headCommit !== headCommit) throw new Error(`${scene} was rebuilt with other commit ids.`);
    Object.assign(hosted.pull, said);
    // What is posted from here on has a later time and a higher id.
    for (let step = 0; step < 1000; step++) {
      hosted.github.state.now();
      hosted.github.state.nextId();
    }
    return hosted;
  }
}

export const RELEASES = readdirSync(STORED).map((version) => new Release(version));

export const summariesOf = ({ comments }: Pick<StoredPull, "comments">) =>
  comments.filter(({ body }) => body.startsWith("<!-- review-loop:summary "));

export function payloadOf(pull: Pick<StoredPull, "comments">): string {
  return /<!-- review-loop:receipt (\S+) -->$/.exec(summariesOf(pull)[0].body)?.[1] ?? "";
}

/** Every field of a receipt as it was written, read without the product. */
export const unpack = (payload: string) => JSON.parse(inflateSync(Buffer.from(payload, "base64url")).toString());

/** Findings by id, since their order is no part of what is stored. */
export const byId = (findings: { id: string }[]) => Object.fromEntries(findings.map((each) => [each.id, each]));
