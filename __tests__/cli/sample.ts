import { cpSync } from "node:fs";
import { findings, type Script, verifyAll } from "../support/messages-script.js";
import { createRepo, type Files, TestRepo, tempFolder } from "../support/repo.js";

const QUERY = '  return db.query("SELECT * FROM users WHERE name = " + name);';

function build(base: Files): TestRepo {
  const repo = createRepo({ "src/users.js": "export const users = [];\n", ...base }).branch("feature");
  repo.commit({ "src/find.js": `export function find(db, name) {\n${QUERY}\n}\n` }, "Find users by name");
  return repo;
}

const plain = build({});

/** A repository on the branch `feature`, one commit ahead of `main`, which also has `base`. */
export function sampleRepo(base?: Files): TestRepo {
  if (base) return build(base);
  const copy = new TestRepo(tempFolder());
  cpSync(plain.root, copy.root, { recursive: true });
  return copy;
}

/** The fewest steps that find the sample's injection. */
export const BRIEFLY = ["--lanes", "security", "--depth", "quick"];

/** The security lane finds the sample's injection, and the verifier agrees. */
export const injectionFound: Script = {
  ...verifyAll,
  "lane:security": findings({
    path: "src/find.js",
    line: 2,
    priority: "P0",
    category: "security",
    title: "The name reaches SQL unescaped",
    failurePath: "A name with a quote in it changes the query.",
    evidence: [{ path: "src/find.js", line: 2, quote: QUERY }],
    impact: "Any caller can read the whole table.",
    correction: "Pass the name as a parameter.",
    confidence: "high",
  }),
};

/** Written for the built-in checks to block. */
export const CONFLICTED = "<<<<<<< HEAD\na();\n=======\nb();\n>>>>>>> other\n";
