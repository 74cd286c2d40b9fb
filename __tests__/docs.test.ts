import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { remember } from "../src/lib/maps.js";
import { textOf, toHtml } from "./support/markdown.js";
import { filesIn, PROJECT, read, sourceTexts } from "./support/project.js";

const [rendered, anchors] = [new Map<string, string>(), new Map<string, string[]>()];

function htmlOf(page: string): string {
  const { href } = new URL(page, PROJECT);
  return remember(rendered, href, () => toHtml(read(href)));
}

/** As GitHub names them: a repeated heading gets a number. */
function anchorsIn(page: string): string[] {
  const slugs = [...htmlOf(page).matchAll(/<h\d>(.*?)<\/h\d>/g)].map(([, heading = ""]) =>
    textOf(heading)
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

function resolves(link: string, page: string): boolean {
  const target = new URL(link, new URL(page, PROJECT));
  if (target.protocol !== "file:") return true;
  const [file = "", anchor] = target.href.split("#");
  return existsSync(target) && (!anchor || remember(anchors, file, () => anchorsIn(file)).includes(decodeURI(anchor)));
}

it.each(["README.md", "CONTRIBUTING.md", ...filesIn("docs", ".md")])("every relative link in %s resolves", (page) => {
  const links = [...htmlOf(page).matchAll(/<\w+ [^>]*?(?:href|src)="([^"]+)"/g)].map(([, link = ""]) => link);
  expect(links.filter((link) => !resolves(link, page))).toEqual([]);
});

it("every message in docs/troubleshooting.md is still in the source", () => {
  const cells = [...read("docs/troubleshooting.md").matchAll(/^\| (`.*?) \|/gm)].map(([, cell = ""]) => cell);
  const messages = cells.flatMap((cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, message = ""]) => message));
  const sources = sourceTexts();
  const occurs = (message: string) =>
    sources.some((text) => message.split("…").every((piece) => text.includes(piece.trim())));
  expect(messages).not.toEqual([]);
  expect(messages.filter((message) => !occurs(message))).toEqual([]);
});
