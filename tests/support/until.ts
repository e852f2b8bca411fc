import { setTimeout as sleep } from "node:timers/promises";
import { assert } from "./assert.ts";

/** Waits for something that another process brings about. */
export async function until(holds, seconds = 10) {
  for (let tries = 0; !await holds(); tries++) {
    assert.ok(tries < seconds * 100, `never came true: ${holds}`);
    await sleep(10);
  }
}
