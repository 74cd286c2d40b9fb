import { describe, expect, it } from "vitest";
import { readGuidelines } from "../../src/context/guidelines/read.js";
import { allot, outcomesOf } from "../../src/context/guidelines/select.js";
import { documentsNamed } from "../../src/context/guidelines/specs.js";
import { shortened } from "../../src/context/guidelines/trim.js";
import { runInProcess } from "../cli/in-process.js";
import { changed, filler, usePipeline } from "../support/pipeline.js";

const { run } = usePipeline();
const RULES = ".github/review-loop/rules";

/** A value that starts with `->` is a symbolic link. */
function read(files: Record<string, string | Buffer>, paths?: string[], settings = {}) {
  const isLink = (path) => String(files[path]).startsWith("->");
  const tree = new Map(
    Object.keys(files).map((path) => [path, { path, blob: path, mode: isLink(path) ? "120000" : "100644" }]),
  );
  const blob = async (path) => Buffer.from(isLink(path) ? files[path].slice(2) : files[path]);
  const repo = { tree: async () => tree, blob } as never;
  return readGuidelines({ repo, policy: "", settings: { guidelines: [], ignore: [], ...settings } }, paths);
}
const textsFor = async (files, path, settings?) =>
  allot(await read(files, [path], settings), [path]).map(({ text }) => text);
const matter = (fields: string) => `---\n${fields}\n---\nRule.\n`;

describe("each tool's rules", () => {
  it.each([
    "REVIEW.md",
    "REVIEW_GUIDELINES.md",
    "AGENTS.md",
    ".claude/CLAUDE.md",
    ".claude/rules/api/errors.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    ".cursor/BUGBOT.md",
    "GEMINI.md",
    ".gemini/styleguide.md",
    ".github/CONTRIBUTING.md",
    "docs/contributing.rst",
    "docs/dev/contributing.rst",
    "docs/contributing/index.md",
    "docs/contributing/README.md",
    "docs/contributing/code/style.md",
    "docs/source/contributing.rst",
    "doc/source/dev/contributing/index.rst",
    "docs/en/docs/contributing.md",
    "docs/internals/contributing/writing-code/coding-style.txt",
    "docs/src/content/docs/contributing.mdx",
    "docs/02-community/contribution-guide.md",
    "docs/modules/ROOT/pages/contributing.adoc",
    "docs/how_to_contribute.md",
    "documentation/CONTRIBUTING",
    ".github/contributing/backend.md",
    "contributing/style.md",
  ])("%s governs the folder that it stands in", async (name) => {
    expect(await textsFor({ [name]: "Rule." }, "api/a.ts")).toEqual(["Rule."]);
    expect(await textsFor({ [`api/${name}`]: "Rule." }, "api/v1/a.ts")).toEqual(["Rule."]);
    expect(await textsFor({ [`api/${name}`]: "Rule." }, "api2/a.ts")).toEqual([]);
  });

  it.each([
    [`${RULES}/money.md`, matter("paths: [api/]")],
    [".claude/rules/a.md", matter('paths:\n  - "api/**/*.{ts,tsx}" # handlers\n  - lib/**')],
    [".claude/rules/a.md", matter("paths:\n- **/*.ts")],
    [".cursor/rules/a.mdc", matter("description: API: handlers\nglobs: *.go,*.ts\nalwaysApply: false")],
    ["api/.cursor/rules/a.mdc", matter('globs: ["v1/*.ts"]')],
    [".github/instructions/a.instructions.md", matter('applyTo: "**/*.go, api/**/*.{js,ts}"')],
    [".coderabbit/instructions/a.md", matter('paths: ["**", "!web/**"]')],
    [
      ".coderabbit.yaml",
      'reviews:\n  path_instructions:\n    - path: "**/*.@(ts|go)"\n      instructions: |\n        Rule.\n',
    ],
  ])("%s is narrowed by its patterns, however it is saved", async (name, text) => {
    const windows = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    for (const saved of [text, windows, Buffer.from(windows, "utf16le")]) {
      expect(await textsFor({ [name]: saved }, "api/v1/a.ts")).toEqual(["Rule."]);
      expect(await textsFor({ [name]: saved }, "web/a.css")).toEqual([]);
    }
  });

  it("says why it leaves a file out", async () => {
    const guidelines = await read({
      ".coderabbit.yml": "reviews: [",
      ".cursor/rules/always.mdc": matter("globs: *.go\nalwaysApply: true"),
      ".cursor/rules/manual.mdc": matter("description:\nglobs:\nalwaysApply: false"),
      ".github/instructions/a.instructions.md": matter('applyTo: "**"\nexcludeAgent: "code-review"'),
      "CLAUDE.md": "->../outside.md",
    });
    expect(outcomesOf(guidelines, allot(guidelines, ["a.ts"]))).toEqual([
      { path: ".coderabbit.yml", status: "unread", reason: expect.stringContaining("isn't YAML") },
      { path: ".cursor/rules/always.mdc", status: "read" },
      { path: ".cursor/rules/manual.mdc", status: "unread", reason: expect.stringContaining("by hand") },
      {
        path: ".github/instructions/a.instructions.md",
        status: "unread",
        reason: expect.stringContaining("excludeAgent"),
      },
      { path: "CLAUDE.md", status: "unread", reason: expect.stringContaining("leads to no file") },
    ]);
  });

  it.each(["docs/ja", "docs/pt-BR/docs", "docs/v2", "docs/versions/1.4", "docs/themes/book"])(
    "takes a guide in %s for a copy",
    async (folder) => expect(await textsFor({ [`${folder}/contributing.md`]: "Rule." }, "a.ts")).toEqual([]),
  );

  it.each([
    ['["lib/[slug]/**"]', "lib/[slug]/a.php"],
    ["lib/[slug]/**, *.go", "lib/[slug]/a.php"],
    ["[lib/[slug]/**, *.go]", "lib/[slug]/a.php"],
    ["[lang]/**", "[lang]/a.ts"],
    ["./app/(shop)/\\[id\\]/**", "app/(shop)/[id]/page.tsx"],
    ["app/(shop)/[id]/*.{ts,tsx}", "app/(shop)/[id]/page.tsx"],
    ["app/[...path]/**", "app/[...path]/a.ts"],
    ["app/[[...path]]/**", "app/[[...path]]/a.ts"],
    ["app/[post-id]/**", "app/[post-id]/a.ts"],
    ["app/[a]/[b]/*.[jt]s", "app/[a]/[b]/c.ts"],
    ["app/{[a],[b]}/**", "app/[b]/c.ts"],
    ["pages/[id].vue", "pages/[id].vue"],
    ["routes/[id=int]/+page.svelte", "routes/[id=int]/+page.svelte"],
    ["app/@modal/(.)photo/[id]/**", "app/@modal/(.)photo/[id]/a.ts"],
    ['"{{cookiecutter.name}}/**"', "{{cookiecutter.name}}/a.py"],
    ['["lib/**", "!lib/[other]/**"]', "lib/[slug]/a.php"],
    ["lib/v[0-9]/**", "lib/v2/a.php"],
  ])("matches `globs: %s` to %s", async (globs, path) => {
    const files = { ".cursor/rules/a.mdc": matter(`globs: ${globs}`) };
    expect(await textsFor(files, path)).toEqual(["Rule."]);
    expect(await textsFor(files, "lib/[other]/a.php")).toEqual([]);
  });
});

describe("imports and links", () => {
  it.each([
    ["[x](eng/a%C3%A9.md)", "eng/aé.md"],
    ["[x](eng/a%C3%A9.md)", "eng/ae\u0301.md"],
    ["[x](eng/100%.md)", "eng/100%.md"],
    ["[x](eng/c%23.md#names)", "eng/c#.md"],
    ["[x](eng/api(v2).md)", "eng/api(v2).md"],
    ["[x](eng/api\\(v2\\).md 'API')", "eng/api(v2).md"],
    ["[x](eng/our rules.md)", "eng/our rules.md"],
    ["[x](<eng/v1.2 rules.md>)", "eng/v1.2 rules.md"],
    ["[x](eng/q&amp;a.md?plain=1)", "eng/q&a.md"],
    ["[x](eng\\a.md)", "eng/a.md"],
    ["[x](eng/commitments.md)", "eng/commitments.md"],
    ["[x](eng/history.md)", "eng/history.md"],
    ["[x](eng/email_template.md)", "eng/email_template.md"],
    ["[x](./eng/a#b)", "eng/a.md"],
    ["[x](eng/a.html)", "eng/a.md"],
    ["[x](eng/)", "eng/a.md"],
    ["[x](site/docs/contributing/index.md)", "site/docs/contributing/index.md"],
    ["[![x](https://example.com/x.svg)](mdc:eng/a.md)", "eng/a.md"],
    ["[x]:\n  <eng/our rules.md>", "eng/our rules.md"],
    ['<a href="eng/a.md">x</a>', "eng/a.md"],
    ["[[eng/a]]", "eng/a.md"],
    ["One\n~~~~\n`x <eng/a.rst>`_\n\nTwo\n~~~~", "eng/a.rst"],
    [":doc:`x </eng/a>`", "eng/a.rst"],
    ["xref:eng/a.adoc[x]", "eng/a.adoc"],
    [".. include:: eng/a.rst", "eng/a.rst"],
    ["```{include} eng/a.md\n```", "eng/a.md"],
    ["@eng/zh.md。", "eng/zh.md"],
    ["请看@eng/规则.md中的说明", "eng/规则.md"],
    ["«@eng/a.md», “@b.md”", "eng/a.md"],
    ["@eng/a.md—always", "eng/a.md"],
    ["_@eng/a.md_", "eng/a.md"],
    ["|@eng/a.md|", "eng/a.md"],
    ["(@eng/api(v2).md)", "eng/api(v2).md"],
    ["@eng/our\\ rules.md's list", "eng/our rules.md"],
    ["@eng/@scope/a.json", "eng/@scope/a.json"],
    ["@eng/STYLE. See b.md", "eng/STYLE"],
  ])("%j leads to %s", async (text, path) => {
    expect(await textsFor({ "CLAUDE.md": text, [path]: "Rule." }, "a.ts")).toEqual([text, "Rule."]);
  });

  it.each(["@a.md.bak", "@a.mdx", "@eng", "[x](#a.md)", "[x](https://example.com/a.md)", "[x](./)", "~~~\n@a.md\n~~~"])(
    "%j leads nowhere",
    async (text) => {
      expect(await textsFor({ "CLAUDE.md": text, "a.md": "A.", "eng/b.md": "B." }, "a.ts")).toEqual([text]);
    },
  );

  it("are named when they aren't followed", async () => {
    const chain = Object.fromEntries([1, 2, 3, 4, 5, 6].map((at) => [`${at}.md`, `@${at + 1}.md`]));
    const guidelines = await read({
      ...chain,
      "CLAUDE.md": "[a](a.md) [log](CHANGELOG.md) [code](a.ts) [review](REVIEW.md) @1.md",
      "REVIEW.md": "Review.",
      "CHANGELOG.md": "Log.",
      "a.ts": "a();",
      "a.md": "[b](b.md) @c.md",
      "b.md": "B.",
      "c.md": "C.",
    });
    expect(outcomesOf(guidelines, allot(guidelines)).filter(({ reason }) => reason)).toEqual([
      { path: "5.md", status: "read", reason: "Not followed: 6.md." },
      { path: "CLAUDE.md", status: "read", reason: "Not followed: CHANGELOG.md, a.ts." },
      { path: "a.md", status: "read", reason: "Not followed: b.md." },
    ]);
  });

  it("get room by what their names promise, then the shortest first", async () => {
    const files = {
      "CLAUDE.md": "[a](releasing.md) [b](list.md) [c](money.md) [d](style.md)",
      "releasing.md": "Tag it.",
      "list.md": "Long list.",
      "money.md": "Cents.",
      "style.md": "Use short names.",
    };
    expect((await textsFor(files, "a.ts")).slice(1)).toEqual(["Use short names.", "Cents.", "Long list.", "Tag it."]);
  });

  it("are followed inside the tree, once each, and not out of code or into what is withheld", async () => {
    const files = {
      "api/CLAUDE.md": "->../shared/api.md",
      "shared/api.md":
        "See @errors.md. Not `@code.md`, me@code.md, @../.env, @../../up.md or @private.md. [Style](/docs/style.md#a)",
      "shared/errors.md": "Errors. @api.md",
      "shared/code.md": "Code.",
      "shared/private.md": "Private.",
      "docs/style.md": "Style. [More](more.md)",
      "docs/more.md": "More.",
      ".env": "A=1",
      ".claude/rules": "->../ai",
      "ai/logs.md": "Logs.",
      "AGENTS.md": "->GEMINI.md",
      "GEMINI.md": "->AGENTS.md",
    };
    const allotted = allot(await read(files, ["api/a.ts"], { ignore: ["private.md"] }));
    expect(allotted.map(({ path }) => path)).toEqual([
      "shared/api.md",
      "shared/errors.md",
      "ai/logs.md",
      "docs/style.md",
    ]);
    expect(await textsFor(files, "web/a.ts")).toEqual(["Logs."]);
  });
});

it("gives the room to the most specific rules first, and to one text once", async () => {
  const long = (letter) => letter.repeat(20_000);
  const guidelines = await read({
    "AGENTS.md": long("a").repeat(2),
    "CONTRIBUTING.md": long("b"),
    "api/AGENTS.md": long("c"),
    "api/CLAUDE.md": long("c"),
    ".claude/rules/v1.md": `---\npaths: api/v1/**\n---\n${long("d")}`,
  });
  expect(outcomesOf(guidelines, allot(guidelines, ["api/v1/a.ts"]))).toEqual([
    { path: ".claude/rules/v1.md", status: "read" },
    { path: "AGENTS.md", status: "cut", reason: "Only 20,000 of 40,000 characters fit." },
    { path: "CONTRIBUTING.md", status: "unread", reason: "Other guidelines took all the room." },
    { path: "api/AGENTS.md", status: "read" },
    { path: "api/CLAUDE.md", status: "read" },
  ]);
});

it("shows of a near copy only what differs, unless it governs other files", async () => {
  const rules = (title, last) =>
    `# ${title}\n\n## Time\n\n${"Use UTC. ".repeat(20)}\n\n## Money\n\n- Cents.\n- ${last}`;
  const files = {
    "AGENTS.md": rules("Agents", "Round up."),
    "CLAUDE.md": rules("Claude", "Round down."),
    "GEMINI.md": rules("Gemini", "Round up."),
    "api/AGENTS.md": rules("API", "Round up."),
  };
  const guidelines = await read(files);
  const allotted = allot(guidelines, ["api/a.ts"]);
  expect(allotted.map(({ text }) => text)).toEqual([
    files["api/AGENTS.md"],
    files["AGENTS.md"],
    "# Claude\n\n## Money\n\n- Round down.",
    "",
  ]);
  expect(outcomesOf(guidelines, allotted).map(({ status }) => status)).toEqual(["read", "read", "read", "read"]);
});

describe("a general guide", () => {
  const demands = [
    "## Pull requests\n\n- Every SQL query must use bound parameters.",
    "## Building queries\n\nAlways scope queries by tenant_id.",
    "## Environment variables\n\nNever call getenv outside config/.",
    "## Reports\n\nReports must read from the replica.",
  ];
  const others = [
    "## Signing\n\nWebhooks are signed with HMAC.",
    "## Labels\n\nEvery input has one.",
    "## Translations\n\nWrap text in `t()`.",
    "## Commands\n\nA handler returns nothing.",
    "## Set-up\n\n```sh\nnpm ci # and not npm install\n```",
    "## Commits\n\nOne transaction for each request.",
    "## Debugging\n\nRemove `console.log`.",
    "## Licence\n\nEach file starts with an SPDX line.",
    "## Releasing\n\nLocks are released in `finally`.",
    "## Workflow\n\nActivities are idempotent.",
    "## Geld\n\nContributors rechnen in Cent.",
    "## No floats in pull requests",
  ];

  describe.each([".github/contributing.md", "AGENTS.md"])("such as %s", (path) => {
    it("is read whole while there is room", async () => {
      const guide = [...demands, ...others].join("\n\n");
      expect(await textsFor({ [path]: guide }, "a.ts")).toEqual([guide]);
    });

    it("loses no more process than it must, and says so", async () => {
      const process = `## Forking\n\n${`${"Click. ".repeat(100)}\n\n`.repeat(40)}`;
      const guidelines = await read({ [path]: `${others.join("\n\n")}\n\n${process}${demands.join("\n\n")}` });
      const allotted = allot(guidelines);
      for (const rule of [...demands, ...others]) expect(allotted[0].text).toContain(rule);
      const fit = new RegExp(`^Only ${path === "AGENTS.md" ? 23 : 5},\\d+ of 28,\\d+ .* process went first`);
      expect(outcomesOf(guidelines, allotted)).toMatchObject([{ status: "cut", reason: expect.stringMatching(fit) }]);
    });
  });

  it.each([
    ["Markdown", (level, title) => `${"#".repeat(level)} ${title}`],
    ["reStructuredText", (level, title) => `${title}\n${"=-~"[level - 1].repeat(title.length)}`],
  ])("in %s keeps what it says of code to the last", (_, heading) => {
    const guide = [
      heading(1, "How to submit a patch"),
      heading(2, "Reporting bugs"),
      "Open a ticket.",
      heading(2, "Pull requests"),
      "- Fork it.\n- Each fix must have a test.",
      "Each one must:\n\n- keep old callers working",
      heading(3, "Afterwards"),
      "Wait a week.\n```sh\n# Code style\n```",
      heading(3, "Error reporting"),
      "Wrap the cause.",
      heading(2, "Time"),
      "Use UTC.",
    ].join("\n\n");
    const kept = shortened(guide, 0);
    expect(kept).toMatch(/must have a test.*Each one must:\s+- keep old.*Wrap the cause.*Use UTC/s);
    expect(kept).not.toMatch(/ticket|Fork|week|Code style/);
  });

  it("gets room sooner when the setting names it, and a page then governs every file", async () => {
    const files = { "AGENTS.md": "Agents.", "CONTRIBUTING.md": "Guide.", "site/docs/contributing/style.md": "Page." };
    const guidelines = ["CONTRIBUTING.md", "style.md"];
    expect(await textsFor(files, "a.ts", { guidelines })).toEqual(["Guide.", "Page.", "Agents."]);
  });
});

it.each([
  ["See `specs/größe plan.md`.", "specs/größe plan.md"],
  ["Build specs/größe\nplan.md now", "specs/größe plan.md"],
  ["Build größe plan.md", "specs/größe plan.md"],
  ["[spec](specs/gr%C3%B6%C3%9Fe%20plan.md#a)", "specs/größe plan.md"],
  ["specs/größe.md", "specs/gro\u0308ße.md"],
  ['"./specs/api (v2).md"', "specs/api (v2).md"],
  ["specs/our\\ plan.md", "specs/our plan.md"],
  ["specs\\a.md", "specs/a.md"],
  ["_specs/q&a.md_", "specs/q&a.md"],
  ["specs/c++/[id].mdx,", "specs/c++/[id].mdx"],
  ["specs/bob's plan.MD", "specs/bob's plan.MD"],
  ["按照specs/计划.md实现", "specs/计划.md"],
  ["«план работ.rst»", "specs/план работ.rst"],
  ["@specs/v1.2.markdown", "specs/v1.2.markdown"],
])("finds the document that %j names", (prose, path) => {
  expect(documentsNamed(prose, new Set(["plan.md"]), [path, "other/e.md"])).toEqual([path]);
});

it("takes no part of a name for a document", () => {
  expect(documentsNamed("my_plan.md, old/plan.md, größe.md", new Set(["plan.md"]), ["e.md"])).toEqual([]);
});

describe("in a review", () => {
  const base = {
    "CLAUDE.md": "@docs/errors.md",
    "docs/errors.md": "Wrap errors.",
    "docs/style/names.md": "Short names.",
    [`${RULES}/money.md`]: "---\npaths: billing/\n---\nWhole cents.\n",
  };
  const head = { "billing/a.js": filler("a", 12), "web/b.js": filler("b", 12) };

  it("shows the rules with their reach, lists them, and reads again only what a changed rule governs", async () => {
    const settings = { depth: "thorough", guidelines: ["docs/style/", "STYLE.md"] };
    const repo = changed(base, head);
    const first = await run(repo, { settings });
    expect(first.first("lane:standards").text).toMatch(
      /guidelines: docs\/style\/names\.md\n> Short names\..*> Wrap errors\..*match billing\/ only: \S+money\.md\n> Whole cents\./s,
    );
    expect(first.guidelines).toEqual(
      Object.keys(base)
        .sort()
        .map((path) => ({ path, status: "read" })),
    );
    expect(first.notes).toEqual(["`STYLE.md` in `guidelines` matches no file on the base branch."]);

    repo.switch("main").commit({ [`${RULES}/money.md`]: "---\npaths: billing/\n---\nWhole pence.\n" });
    const second = await run(repo.switch("work"), { settings, earlier: first.receipt });
    expect(second.statuses).toEqual({ "billing/a.js": "reviewed", "web/b.js": "reused" });
    expect(second.guidelines).toEqual(first.guidelines);

    repo.switch("main").commit({ "docs/errors.md": "Never wrap errors." });
    const third = await run(repo.switch("work"), { settings, earlier: second.receipt });
    expect(third.statuses).toEqual({ "billing/a.js": "reviewed", "web/b.js": "reviewed" });
  });

  it("blocks a change that breaks one of our rule files, refuses such a base, and lets it be repaired", async () => {
    const broken = { [`${RULES}/money.md`]: "---\npath: billing/\n---\nWhole cents.\n" };
    const settings = { model: "none" };
    expect((await run(changed({}, broken), { settings })).findings).toMatchObject([{ check: "rule-file", line: 2 }]);
    await expect(run(changed(broken, head))).rejects.toThrow(/money\.md:2: unknown key "path"; did you mean "paths"/);
    const repair = changed(broken, { [`${RULES}/money.md`]: "Whole cents.\n" });
    expect((await run(repair, { settings })).findings).toEqual([]);
  });

  it("shows the branch's name and a spec that the change adds as the author's account", async () => {
    const specs = {
      "docs/größe plan.md": "Retry twice.\n",
      "specs/007-backoff/plan.md": "Wait longer.\n",
      "docs/x.md": "Other.\n",
    };
    const repo = changed({}, { "a.js": "a();\n", ...specs }, "Build `docs/größe plan.md`");
    const { text } = (await run(repo, { narrative: { branch: "feature/007-backoff" } })).first("brief");
    const account = /# The author's account.*?\n# /s.exec(text)?.[0];
    expect(account).toMatch(/> feature\/007-backoff\n.*docs\/größe plan\.md"?:\n> Retry twice\..*> Wait longer\./s);
    expect(text).not.toMatch(/Other\.|# Team guidelines/);
  });

  it("is listed by doctor", async () => {
    const repo = changed({ ...base, "billing/a.js": "a();\n", ".claude/rules/go.md": matter("paths: *.go") }, head);
    const { stdout } = await runInProcess(["doctor", "--model", "none"], { cwd: repo.root });
    expect(stdout).toMatch(/✓ guidelines \.claude\/rules\/go\.md: unread\. Its patterns match no file yet\./);
    expect(stdout).toMatch(/money\.md: read for billing\/\.\n +CLAUDE\.md: read\.\n +docs\/errors\.md: read\./);
  });
});
