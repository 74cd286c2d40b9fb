import { expect, test } from "vitest";
import { reservedIn, totalSpend, withActualCost, withReservation } from "../../src/github/spending.js";

test("a settlement replaces its own reservation and no other", () => {
  const spend = withActualCost(withReservation(withReservation({}, "1.1", 10), "2.1", 4), "1.1", 0.25);
  expect([totalSpend(spend), reservedIn(spend)]).toEqual([4.25, 4]);
  expect(withActualCost(spend, "1.1", 0.25)).toEqual(spend);
});

test("a hundred runs keep their total in a few entries", () => {
  let spend = withReservation({}, "killed.1", 10);
  for (let run = 0; run < 100; run++) spend = withActualCost(withReservation(spend, `${run}.1`, 10), `${run}.1`, 0.5);
  expect(totalSpend(spend)).toBe(60);
  expect(Object.keys(spend).length).toBeLessThan(40);
});
