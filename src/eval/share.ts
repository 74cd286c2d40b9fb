export interface Share {
  count: number;
  of: number;
  /** Null when there is nothing to count, which is neither 0% nor 100%. */
  rate: number | null;
}

export function shareOf<T>(items: readonly T[], counts: (item: T) => boolean): Share {
  const count = items.filter(counts).length;
  return { count, of: items.length, rate: items.length > 0 ? count / items.length : null };
}

export function sum<T>(items: readonly T[], amount: (item: T) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}
