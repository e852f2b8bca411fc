import { setTimeout as sleep } from "node:timers/promises";
import { assert } from "./assert.ts";

/** Waits for something that another process brings about. */
export async function until(holds) {
  for (let tries = 0; !await holds(); tries++) {
    assert.ok(tries < 6000, `never came true: ${holds}`);
    await sleep(10);
  }
}
