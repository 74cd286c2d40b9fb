import { squash } from "./values.js";

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + Number(a[i] !== b[j])));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

/** The known word that `typed` is most likely a slip for, if any is close. */
export function closest(typed: string, known: readonly string[]): string | undefined {
  const word = squash(typed).slice(0, 64);
  const ranked = known
    .map((name) => ({ name, squashed: squash(name), distance: editDistance(word, squash(name)) }))
    .sort((a, b) => a.distance - b.distance);
  const near = ranked.find(({ distance }) => distance <= Math.min(2, word.length / 2));
  const overlapping = ranked.find(
    ({ squashed }) => word.length > 3 && (squashed.includes(word) || word.includes(squashed)),
  );
  return (near ?? overlapping)?.name;
}
