import { createRepo, type Files, open } from "../support/repo.js";

/** Holds every pair. No pair is an ancestor of another, so none can see another's files. */
const store = createRepo();

function commit(mark: number, files: Files): (string | Uint8Array)[] {
  const header = `commit refs/heads/main\nmark :${mark}\ncommitter Test <test@example.com> ${mark} +0000\ndata 0\n`;
  const entries = Object.entries(files).flatMap(([path, content]) =>
    content === null
      ? [`D ${JSON.stringify(path)}\n`]
      : [`M 100644 inline ${JSON.stringify(path)}\ndata ${Buffer.byteLength(content)}\n`, content, "\n"],
  );
  return [header, ...entries, `\nget-mark :${mark}\n`];
}

/** A first commit of `before` and a second that writes `after` over it, made by one process instead of five. */
export async function openPair(before: Files, after: Files) {
  const stream = Buffer.concat([...commit(1, before), ...commit(2, after)].map((part) => Buffer.from(part)));
  const ids = store.gitWith(stream, "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", "--force");
  const [base, head] = ids.split("\n") as [string, string];
  return { repo: (await open(store)).repo, base, head };
}
