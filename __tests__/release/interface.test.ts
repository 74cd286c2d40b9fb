import { beforeAll, describe, expect, test } from "vitest";
import { Product } from "./product.js";
import { IN_PROCESS, RELEASES } from "./releases.js";
import { playScenes } from "./scenes.js";

const DEMAND = / requires \S+$/;
/** Defaults that have been widened since. Each setting still means what it did when it is set. */
const WIDENED: Record<string, string> = {
  "setting max-lanes, default 8": "setting max-lanes, default unset",
  "setting timeout, default 20": "setting timeout, default 45",
};

const product = new Product(IN_PROCESS);
beforeAll(() => playScenes(product).then(() => undefined), 600_000);

describe.each(RELEASES)("the interface of $version", (release) => {
  const released = release.text("interface.txt").trimEnd().split("\n");

  test("is all still there", () => {
    expect(released.filter((line) => !DEMAND.test(line) && !product.shown.has(WIDENED[line] ?? line))).toEqual([]);
  });

  test("demands no input, setting or field of an answer that it didn't", () => {
    // A new object may demand what it likes, since nothing that was written for the release sends one.
    const ofReleased = (line: string) => released.includes(line.replace(DEMAND, ": object"));
    const demands = [...product.shown].filter((line) => DEMAND.test(line) && ofReleased(line));
    expect(demands.filter((line) => !released.includes(line))).toEqual([]);
  });
});
