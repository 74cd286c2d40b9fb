import { describe, expect, test } from "vitest";
import { createSecrets } from "../../src/adapters/secrets.js";
import { checkEnvFile } from "../../src/checks/env-file.js";
import { checkSecrets } from "../../src/checks/secrets.js";
import { findingSchema } from "../../src/core/finding.js";
import { REDACTED } from "../../src/core/secrets.js";
import { databaseUrl, githubToken, privateKey, randomText } from "../support/credentials.js";
import { addedFile, check } from "./check.js";

const TOKEN = githubToken();
const LINE = `const token = "${TOKEN}";\n`;
const PASSWORD = `${randomText(15)}7`;
const hex = (length: number) =>
  Buffer.from(randomText(length * 2), "base64")
    .toString("hex")
    .slice(0, length);
const UUID = hex(32).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
const SIGNS = randomText(16).replace(/(.{3})(.{4})(.{5})/, "$1!$2*$3^");

describe("secrets", () => {
  test("an added token is a verified P0 that doesn't repeat it", async () => {
    const { findings } = await check({ "src/a.js": `one();\n${LINE}` }, { before: { "src/a.js": "one();\n" } });
    expect(findings.map((finding) => findingSchema.parse(finding))).toMatchObject([
      {
        status: "verified",
        check: "secret",
        lanes: ["checks"],
        priority: "P0",
        title: "Committed GitHub token",
        evidence: [{ path: "src/a.js", side: "head", line: 2, quote: `const token = "${REDACTED}";` }],
      },
    ]);
    expect(JSON.stringify(findings)).not.toContain(TOKEN);
  });

  test("every text file is seen, whatever its role or encoding", async () => {
    const files = {
      "README.md": LINE,
      "dist/app.js": LINE,
      "ignored/a.js": LINE,
      "null-byte.js": `"\0"; ${LINE}`,
      "shift-jis.c": Buffer.concat([Buffer.from("2f2a93fa967b2a2f", "hex"), Buffer.from(LINE)]),
      "vendor/a.js": LINE,
      "wide.ps1": Buffer.from(`\uFEFF${LINE}`, "utf16le"),
      "yarn.lock": LINE,
    };
    const { found, findings } = await check(files, { settings: { ignore: ["ignored/"] } });
    expect(found).toEqual(Object.keys(files).map((path) => `P0 secret ${path}:1`));
    expect(findings[2]?.evidence).toMatchObject([{ path: "ignored/a.js", quote: REDACTED }]);
  });

  test("prose gets the priority of a manual, though it is reviewed", async () => {
    const key = privateKey().join("\n");
    const { findings } = await check({ "docs/tls.md": key, "setup/tls.txt": key, "CONTRIBUTING.md": key });
    const [{ priority }] = findings.filter(({ path }) => path === "docs/tls.md");
    expect(findings).toMatchObject([{ priority }, { priority }, { priority }]);
  });

  test("the priority depends on the credential and on who the file is for", async () => {
    const key = privateKey().join("\n");
    const { found } = await check({
      ".env.example": `TOKEN=${TOKEN}\n`,
      "__tests__/a.js": LINE,
      "config.yml": `url: ${databaseUrl("letmein", "db.shop.io")}\n`,
      "docs/tls.md": key,
      "examples/server.key": key,
      "fixtures/server.key": key,
      "java/com/example/Db.java": `"${databaseUrl(PASSWORD, "db.shop.io")}"`,
      "lib.rs": `fn a() {}\n#[cfg(test)]\nmod tests {\n${LINE}}\n`,
      "placeholder.js": ["ghp", "x".repeat(36)].join("_"),
      "server.key": key,
    });
    expect(found).toEqual([
      "P0 secret java/com/example/Db.java:1",
      "P0 secret server.key:1",
      "P2 secret .env.example:1",
      "P2 secret __tests__/a.js:1",
      "P2 secret config.yml:1",
      "P2 secret docs/tls.md:1",
      "P2 secret examples/server.key:1",
      "P2 secret lib.rs:4",
      "P3 secret fixtures/server.key:1",
    ]);
  });

  test("a URL blocks only with a literal password, where it is used", async () => {
    const url = (seed) => databaseUrl(`${randomText(15, seed)}7`, "db.shop.io");
    const variables = ["%DB_PASS_1%", "$DB_PASS_1", "__DB_PASS_1__", "#DB_PASS_1#"];
    const { found } = await check({
      "comment.go": `// Connects to ${url("a")}.\n`,
      "doc.py": `def connect():\n    """Opens it.\n\n    ${url("b")}\n    """\n`,
      "form.tsx": `<input placeholder="${url("c")}" />;\n`,
      "help.js": `const option = {\n  description:\n    "${url("d")}",\n};\n`,
      "used.js": `const help = "none";\nconnect("${url("e")}"); // an example\n`,
      "variables.bat": variables.map((name) => databaseUrl(name, "db.shop.io")).join("\n"),
    });
    expect(found).toEqual([
      "P0 secret used.js:2",
      "P2 secret comment.go:1",
      "P2 secret doc.py:4",
      "P2 secret form.tsx:1",
      "P2 secret help.js:3",
    ]);
  });

  const urlIn = async (path: string, text: string) => {
    const secrets = createSecrets();
    const violations = await checkSecrets(addedFile(path, text), await secrets.scan(text, path), async () => false);
    return { priority: violations[0]?.priority, shown: secrets.redact(text) };
  };

  test.for([
    ["P0", PASSWORD],
    ["P0", hex(24)],
    ["P0", UUID],
    ["P0", encodeURIComponent(`${randomText(9)}@/[${randomText(9, "b")}`)],
    ["P0", "Winter2024!"],
    ["P0", `${randomText(7)}$Q${PASSWORD}`],
    ["P0", `${randomText(7)}%AB%${PASSWORD}`],
    ["P2", `$Q${PASSWORD}`],
    [undefined, "$DB_PASS_1$SUFFIX_2"],
    [undefined, "app-$STAGE-2"],
    ["P2", "Winter2024"],
    ["P2", "!DbPw1ProdEU2!"],
    ["P2", "~db_pass_1~"],
    ["P2", "PgRoV2Prod01"],
    ["P2", "pg-creds-7f9d8c"],
    ["P2", encodeURIComponent("tu-contraseña-1")],
    [undefined, "!DB_PASS_1!"],
    [undefined, "%24%7BDB_PASS%7D"],
    [undefined, "%3Cdb-pass-1%3E"],
    [undefined, "%7B%7Bpg.pw1%7D%7D"],
  ])("a URL is %s with the password %s", async ([priority, password = ""]) => {
    const url = (password: string) => `open("${databaseUrl(password, "db.shop.io")}")`;
    expect(await urlIn("a.js", url(password))).toEqual({ priority, shown: url(priority ? REDACTED : password) });
  });

  test.for([
    ["P0", "redis://:§@cache.shop.io", PASSWORD],
    ["P0", "postgresql+asyncpg://app:§@db.shop.io", PASSWORD],
    ["P0", "https://app:§@api.shop.io", SIGNS],
    ["P2", "amqp://app:§@queue", PASSWORD],
    [undefined, "amqp://guest:§@queue.shop.io", "guest"],
    [undefined, "docker://alpine:§@sha256:0", hex(40)],
    [undefined, "jdbc:sqlserver://db:§@shop.io", `1433;user=${PASSWORD}`],
  ])("%s for %s", async ([priority, url = "", password = ""]) => {
    const text = (password: string) => `open("${url.replace("§", password)}")`;
    expect(await urlIn("a.js", text(password))).toEqual({ priority, shown: text(priority ? REDACTED : password) });
  });

  test.for([
    ["P0", "a.jl", 'const DB = "§"'],
    ["P0", "a.clj", '(def db\n  "§")'],
    ["P0", "a.tf", 'variable "db" {\n  description = "Where"\n  default = "§"\n}'],
    ["P0", "a.tf", "user_data = <<EOT\n# Start the app\nexport DB=§\nEOT"],
    ["P0", "a.sh", "cat > .env <<EOF\nDB=§\nEOF"],
    ["P0", "a.sh", 'echo "Dumping the shop" && pg_dump §'],
    ["P0", "a.yml", "- name: Run the job\n  run: |\n    psql § -f a.sql"],
    ["P0", "a.js", 'exec("pg_dump -Fc §");'],
    ["P0", "a.py", 'CONFIG = """\n[db]\nurl = §\n"""'],
    ["P0", "a.py", 'doc = connect("§")'],
    ["P0", "a.rb", 'system "pg_dump §"'],
    ["P0", "a.js", "await $`psql §`;"],
    ["P0", "a.js", 'const dump = env.DUMP || "pg_dump §";'],
    ["P0", "a.yml", "data:\n  app.yml: |\n    title: Our shop\n    url: §"],
    ["P0", "a.tsx", 'a(<textarea />);\nopen("§");\nb(<textarea></textarea>);'],
    ["P0", "a.bat", 'set "DB=§"'],
    ["P0", "a.xml", '<add key="db" value="§" />'],
    ["P0", "a.html", '<script>\nopen("§");\n</script>'],
    ["P0", "a.properties", "db.url=§"],
    ["P0", "Dockerfile", "ENV DB §"],
    ["P0", "Procfile", "web: serve --db §"],
    ["P2", "a.jl", '"""\n    open(url)\n\n    open("§")\n"""\nfunction open(url) end'],
    ["P2", "a.jl", '"opens §"\nopen() = 1'],
    ["P2", "a.clj", '(defn open\n  "takes a url:\n  §"\n  [url])'],
    ["P2", "a.el", '(defun open (url)\n  "url is\n§")'],
    ["P2", "a.nim", "## §"],
    ["P2", "a.rs", '#[doc = "§"]'],
    ["P2", "a.tf", 'variable "db" {\n  description = <<EOT\nwhere it is:\n\n  §\nEOT\n}'],
    ["P2", "a.yml", "description: |\n  where it is\n\n  §\n"],
    ["P2", "a.sh", "usage() {\n  cat <<EOF\nrun\n  §\nEOF\n}"],
    ["P2", "a.go", "Long: `Opens the shop.\n\n  shop --db §`,"],
    ["P2", "a.js", 'throw new Error("Expected a URL like §");'],
    ["P2", "a.tsx", "<p>Paste a URL like §</p>"],
    ["P2", "a.html", "<pre>\n§\n</pre>"],
  ])("a URL is %s in %s: %j", async ([priority, path = "", text = ""]) => {
    const withUrl = (password: string) => text.replace("§", databaseUrl(password, "db.shop.io"));
    expect(await urlIn(path, withUrl(PASSWORD))).toEqual({ priority, shown: withUrl(REDACTED) });
  });

  test("a secret that is kept, moved or removed is not this change's", async () => {
    const before = {
      "kept.js": `${githubToken("kept")}\n`,
      "from.js": `one();\n${LINE}`,
      "gone.js": githubToken("gone"),
    };
    const after = {
      "kept.js": `${githubToken("kept")}\nmore();\n`,
      "from.js": "one();\n",
      "to.js": `  ${LINE}`,
      "gone.js": null,
    };
    expect((await check(after, { before })).found).toEqual([]);
  });

  test("a key whose body alone is replaced is new", async () => {
    const before = { "server.key": privateKey("EC ", "old").join("\n") };
    const { found } = await check({ "server.key": privateKey("EC ", "new").join("\n") }, { before });
    expect(found).toEqual(["P0 secret server.key:1"]);
  });

  test("the id follows the secret, not its line", async () => {
    const idOf = async (text: string) => (await check({ "a.js": text })).findings[0]?.id;
    const id = await idOf(LINE);
    expect(await idOf(`\n\n  ${LINE}`)).toBe(id);
    expect(await idOf(LINE.replace(TOKEN, githubToken("other")))).not.toBe(id);
  });

  test("a 3 MB line gives a short quote around the secret", async () => {
    const { findings } = await check({ "a.js": `${"a();".repeat(750_000)}use("${TOKEN}");` });
    expect(findings[0]?.evidence[0]?.quote).toMatch(/^.{90,100}\[REDACTED\]"\);$/);
  });

  test("a long line is read once for all its URLs", async () => {
    const urls = Array.from({ length: 2000 }, (_, index) => `"${databaseUrl(PASSWORD + index, "db.shop.io")}"`);
    const text = `${"a();".repeat(50_000)}use(${urls});`;
    const file = addedFile("a.js", text);
    let reads = 0;
    Object.defineProperty(file.lines, 0, { get: () => ++reads && text });
    expect(await checkSecrets(file, await createSecrets().scan(text, "a.js"), async () => false)).toHaveLength(2000);
    expect(reads).toBeLessThan(10);
  });

  test("a flood is cut to its most severe, with a note", async () => {
    const weak = Array.from({ length: 30 }, (_, index) => databaseUrl(`weak${index}`, "db.shop.io"));
    const { found, notes } = await check({ "a.js": [...weak, LINE].join("\n") });
    expect(found).toHaveLength(10);
    expect(found[0]).toBe("P0 secret a.js:31");
    expect(notes).toEqual(["The built-in checks list 10 of 31 findings of one kind in a.js."]);
  });
});

describe(".env files", () => {
  test("one finding for the file, with every value withheld and remembered", async () => {
    const { findings, found, secrets } = await check({
      ".env": `HOST=inner.host\nDB_PASSWORD="${PASSWORD}"\nGH=${TOKEN}\n`,
    });
    expect(found).toEqual(["P0 env-file .env:3"]);
    expect(findings[0]?.evidence.map(({ quote }) => quote)).toEqual([`GH=${REDACTED}`, `DB_PASSWORD=${REDACTED}`]);
    expect(secrets.redact(PASSWORD)).toBe(REDACTED);
  });

  test("only a credential in a deployed environment blocks", async () => {
    const secret = `export API_KEY=${PASSWORD}\n`;
    const { found } = await check({
      ".env.example": secret,
      ".env.production": secret,
      ".env.test": secret,
      "compose/.env": `# Defaults\nDB_PASSWORD=postgres\nVITE_API_KEY=${PASSWORD}\nTOKEN=$OTHER_TOKEN\nSECRET=changeme\n`,
      "tests/.env": secret,
      "web/.env.development": "PORT=3000\n",
    });
    expect(found).toEqual([
      "P0 env-file .env.production:1",
      "P2 env-file .env.test:1",
      "P2 env-file compose/.env:2",
      "P2 env-file tests/.env:1",
    ]);
  });

  test("a name, a path or a public identifier is no credential, and a likely one doesn't block", async () => {
    const lines = {
      none: [
        "CACHE_KEY=products_v2",
        "JWT_PRIVATE_KEY=config/jwt/private.pem",
        "GOOGLE_CREDENTIALS=sa-4f9c21.json",
        "DB_SECRET=prod/pg/rw",
        "DB_PASSWORD=%DB_PASS_1%",
        `STRIPE_KEY=pk_live_${randomText(24)}`,
        `USDC_TOKEN=0x${"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"}`,
        "REFRESH_TOKEN=86400000",
      ].join("\n"),
      likely: "DB_PASSWORD=Winter2024",
      unsure: `PARTITION_KEY=${PASSWORD}`,
      sure: `APP_KEY=base64:${randomText(43)}=`,
    };
    const files = (text) =>
      Object.fromEntries(Object.entries(lines).map(([name, line]) => [`${name}/.env`, text(line)]));
    const { found } = await check(
      files((line) => `PORT=1\n${line}\n`),
      { before: files(() => "PORT=1\n") },
    );
    expect(found).toEqual(["P0 env-file sure/.env:2", "P2 env-file likely/.env:2", "P2 env-file unsure/.env:2"]);
  });

  test.for([
    ["P0", "DB_PASSWORD", SIGNS],
    ["P0", "DB_PASSWORD", `$Q${SIGNS}`],
    ["P0", "SECRET_KEY", `${SIGNS}(-${randomText(30, "b")}=+`.toLowerCase()],
    ["P0", "SECRET_KEY_BASE", hex(128)],
    ["P0", "NEXTAUTH_SECRET", `/${randomText(9)}/${randomText(32, "b")}=`],
    ["P0", "PUSHER_APP_SECRET", hex(20)],
    ["P0", "OIDC_CLIENT_SECRET", UUID],
    ["P0", "AZURE_CLIENT_SECRET", `${randomText(3)}8Q~${randomText(12, "b")}.${randomText(21, "c")}`],
    ["P0", "WEBHOOK_SECRET", `whsec_${randomText(32)}`],
    ["P0", "MAILGUN_API_KEY", `key-${hex(32)}`],
    ["P0", "MAILCHIMP_API_KEY", `${hex(32)}-us21`],
    ["P0", "LANGSMITH_API_KEY", `lsv2_pt_${hex(32)}_${hex(10)}`],
    ["P0", "LANGFUSE_SECRET_KEY", `sk-lf-${UUID}`],
    ["P2", "SERVICE_API_KEY", `staging-${UUID}`],
    ["P0", "HEROKU_API_KEY", UUID],
    ["P0", "TWILIO_AUTH_TOKEN", hex(32)],
    ["P0", "BOT_TOKEN", `7204816326:AA${randomText(33)}`],
    ["P0", "SERVICE_TOKEN", ["a", "b", "c"].map((seed) => randomText(40, seed)).join(".")],
    ["P0", "RAILS_MASTER_KEY", hex(32)],
    ["P0", "WALLET_PRIVATE_KEY", `0x${hex(64)}`],
    ["P0", "JWT_SIGNING_KEY", randomText(40)],
    ["P0", "DB_PASSWORD", "Winter2024!"],
    ["P0", "DB_PASSWORD", "hunter2!"],
    ["P0", "JWT_SECRET", "Tr0ub4dor&3"],
    ["P2", "DB_PASSWORD", "P@ssw0rd123"],
    ["P2", "SSH_PRIVATE_KEY", "id_ed25519"],
    ["P2", "IMAGE_PULL_SECRET", "regcred-7f9d8c"],
    ["P2", "TLS_SECRET", `ingress-${hex(32)}`],
    ["P2", "DB_SECRET", `rds!db-${UUID}`],
    ["P2", "DB_SECRET", "shop-db-AbC1dE"],
    ["P2", "DB_SECRET", `op/vault/${randomText(26).toLowerCase()}`],
    ["P2", "GPG_SIGNING_KEY", hex(16).toUpperCase()],
    ["P2", "GPG_SIGNING_KEY", hex(40).toUpperCase()],
    ["P2", "ENCRYPTION_KEY", UUID],
    ["P2", "PUSHER_APP_KEY", hex(20)],
    ["P2", "FIREBASE_API_KEY", randomText(39)],
    ["P2", "ROLLBAR_CLIENT_TOKEN", hex(32)],
    ["P2", "API_KEY", "TODO#4821"],
    [undefined, "SSH_PRIVATE_KEY", ".ssh/id_ed25519"],
    [undefined, "JWT_PRIVATE_KEY", "keys/jwtRS256"],
    [undefined, "SESSION_SECRET", "projects/482913/secrets/session-key/versions/3"],
    [undefined, "ENCRYPTION_KEY", "projects/acme-1/locations/eu/keyRings/r1/cryptoKeys/k1"],
    [undefined, "API_KEY", "请填写你的API密钥"],
    [undefined, "API_KEY", "ここにAPIキーを入力"],
    [undefined, "API_KEY", "hier-schlüssel-eintragen"],
    [undefined, "API_KEY", "[[API_KEY_2]]"],
    [undefined, "API_KEY", "((s3-key-v2))"],
    [undefined, "MIX_PUSHER_APP_KEY", hex(20)],
    [undefined, "DD_CLIENT_TOKEN", `pub${hex(32)}`],
  ])("%s for %s=%s", async ([priority, name, value = ""]) => {
    const secrets = createSecrets();
    const file = { ...addedFile(".env", `${name}=${value}\n`), base: { path: ".env", blob: "", mode: "100644" } };
    expect((await checkEnvFile(file, [], secrets))[0]?.priority).toBe(priority);
    // A value with brackets is never blanked, since it could be code.
    if (priority && !/[(:]/.test(value)) expect(secrets.redact(value)).toBe(REDACTED);
  });

  test("in a file that was already there, only a new credential counts", async () => {
    const old = `SECRET=${PASSWORD}\n`;
    const before = { "a/.env": old, "b/.env": old, "c/.env.example": "SECRET=hunter2!\n" };
    const after = {
      "a/.env": `${old}PORT=1\n`,
      "b/.env": `${old}TOKEN=a${PASSWORD}\n`,
      "c/.env.example": null,
      "c/.env": before["c/.env.example"],
    };
    expect((await check(after, { before })).found).toEqual(["P0 env-file b/.env:2", "P0 env-file c/.env:1"]);
  });
});
