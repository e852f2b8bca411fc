/** Like `Promise.all(items.map(work))`, with at most `width` under way at once. */
export async function mapConcurrently<T, R>(
  items: readonly T[],
  width: number,
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}

/** Computes a value on first use. */
export function once<T>(compute: () => T): () => T {
  let held: { value: T } | undefined;
  return () => (held ??= { value: compute() }).value;
}

/** Computes a value once for each key. */
export function memoized<Key, T>(compute: (key: Key) => T): (key: Key) => T {
  const held = new Map<Key, T>();
  return (key) => held.getOrInsertComputed(key, compute);
}
