import { AcdslError } from "./error.ts";

export const DAY_MS = 86_400e3;

const MILLISECONDS = { ms: 1, s: 1000, m: 60e3, h: 3600e3, d: DAY_MS, w: 7 * DAY_MS };

/** Reads a length of time such as `720h`, `30d` or `1h30m`, in milliseconds. */
export function parseDuration(text: string): number {
  const typed = text.trim().toLowerCase();
  const parts = [...typed.matchAll(/(\d+(?:\.\d+)?)(ms|[smhdw])/gy)];
  if (typed === "0") return 0;
  if (!typed || parts.map(([part]) => part).join("") !== typed) {
    throw new AcdslError(`"${text}" is not a length of time`, {
      fix: "Write a number and a unit, such as 15m, 720h or 30d",
    });
  }
  return parts.reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * MILLISECONDS[unit as "s"],
    0,
  );
}
