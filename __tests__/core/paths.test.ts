import { expect, it } from "vitest";
import { languageOf } from "../../src/core/languages.js";
import { isWithin, matcher, roleOfPath } from "../../src/core/paths.js";

it.each(
  Object.entries({
    source:
      "src/a.ts build/release.sh src/vendor/payout.ts cmd/dist/main.go docs/conf.py page.mdx license.go .env.d/run.sh",
    test: "a_test.go src/a.spec.ts tests/data.json FooTest.java test_a.py",
    workflow: ".github/workflows/ci.yml tools/action.yaml Jenkinsfile",
    manifest: "package.json go.mod CMakeLists.txt requirements-dev.txt",
    config: "Dockerfile .env.example tsconfig.json src/words.txt",
    instructions: "CLAUDE.md pkg/AGENTS.md prompts/review.md .github/review-loop/lanes/a.md",
    docs: "README.md docs/guide.rst LICENSE notes.txt",
    lock: "package-lock.json go.sum Cargo.lock",
    vendored: "vendor/a/b.go node_modules/a/CLAUDE.md third_party/a.c",
    generated: "api/a.pb.go dist/index.js a.min.js a_pb2.py",
    binary: "logo.PNG a.jar",
    env: ".env app/.env.production prod.env",
  }),
)("knows %s paths", (role, paths) => {
  expect(paths.split(" ").filter((path) => roleOfPath(path) !== role)).toEqual([]);
});

it("names a language by the extension alone", () => {
  expect(["a.b/c.PY", "a.go/go", "a.tsx"].map(languageOf)).toEqual(["python", undefined, "tsx"]);
});

it("reads patterns like a .gitignore", () => {
  const paths = ["a/b.snap", "keep.snap", "gen/a", "a/gen/a", "A.SNAP", "..."];
  expect(paths.filter(matcher(["*.snap", "!keep.snap", "/gen/"]))).toEqual(["a/b.snap", "gen/a"]);
});

it("takes a folder by its whole name", () => {
  expect(["", "lib", "li", "lib/a", "lib/a/b"].filter((folder) => isWithin("lib/a", folder))).toEqual([
    "",
    "lib",
    "lib/a",
  ]);
});
