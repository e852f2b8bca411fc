import { betweenCalls } from "../../../src/undo/attribution.ts";
import { assert } from "../../support/assert.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("a whole second counts as rounded only where the file system rounds", () => {
  using repo = new Sandbox();
  const { usersVersion } = betweenCalls([{ key: 1, start: 5500, end: 5600, tops: [] }]);
  const versionWhen = (gitTime) => {
    Deno.utimeSync(repo.path(".git"), new Date(gitTime), new Date(gitTime));
    return usersVersion(repo.path("a.txt"), { id: "saved", time: 5000 });
  };
  assert.equal(versionWhen(1250), "saved");
  assert.equal(versionWhen(2000), undefined);
});

Deno.test("a file that a call wrote at once is the agent's, though its time is a tick behind", () => {
  const { usersVersion } = betweenCalls([{ key: 1, start: 5500, end: 5600, tops: [] }]);
  assert.equal(usersVersion("/a.txt", { id: "saved", time: 5496 }), undefined);
  assert.equal(usersVersion("/a.txt", { id: "saved", time: 5450 }), "saved");
});
