/** The `count` best, best first. Equals keep their order, so the same input gives the same output. */
export function best<T>(items: Iterable<T>, count: number, scoreOf: (item: T) => number): T[] {
  return Array.from(items, (item) => ({ item, score: scoreOf(item) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ item }) => item);
}

/** Reasons for something. The strongest counts in full and each further one for less, so many weak ones stay weak. */
export class Tally<K> {
  private readonly reasons = new Map<K, number[]>();

  add(key: K, score: number): void {
    if (score > 0) append(this.reasons, key, score);
  }

  top(count: number): K[] {
    return best(this.reasons, count, ([, scores]) => combined(scores)).map(([key]) => key);
  }
}

export function combined(scores: readonly number[]): number {
  return scores.toSorted((a, b) => b - a).reduce((sum, score, rank) => sum + score * 0.25 ** rank, 0);
}

export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  remember(groups, key, () => []).push(value);
}

export function groupBy<K, V>(items: Iterable<V>, keyOf: (item: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function remember<K, V>(
  memo: { get(key: K): V | undefined; set(key: K, value: V): void },
  key: K,
  make: () => V,
): V {
  const known = memo.get(key);
  if (known !== undefined) return known;
  const value = make();
  memo.set(key, value);
  return value;
}
