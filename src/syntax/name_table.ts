// Tables keyed by lists of names. Most runs ask a table a few times, so it is indexed only later.

const ASKED_BEFORE_INDEXING = 20;

function namesIn(keys: string): string[] {
  return keys.trim().split(/\s+/);
}

/** A look-up in rows whose keys are names with spaces between them. The last row for a name wins. */
export function nameTable<Row>(rows: Record<string, Row>): (name: string) => Row | undefined {
  let asked = 0;
  let index: Map<string, Row> | undefined;
  return (name) => {
    if (asked++ < ASKED_BEFORE_INDEXING) {
      const keys = Object.keys(rows).findLast((keys) => lists(keys, name));
      return keys === undefined ? undefined : rows[keys];
    }
    index ??= new Map(
      Object.entries(rows).flatMap(([keys, row]) => namesIn(keys).map((one) => [one, row])),
    );
    return index.get(name);
  };
}

function lists(keys: string, name: string): boolean {
  return keys.includes(name) && namesIn(keys).includes(name);
}

/** A test for one of these names. */
export function nameSet(names: string): (name: string) => boolean {
  const find = nameTable({ [names]: true });
  return (name) => find(name) ?? false;
}
