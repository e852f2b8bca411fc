import { CATALOG } from "../../../src/catalog.ts";
import { packsOf } from "../../../src/config/guard/configure.ts";
import { NO_PLAN } from "../../../src/config/plan.ts";
import { filled } from "../../../src/core/filled.ts";
import { Agent, citedRules } from "../../support/agent.ts";
import { assert } from "../../support/assert.ts";
import { shellFindings } from "../../support/judging.ts";
import { config, Sandbox } from "../../support/sandbox.ts";

const PACKS = ["universal", "security", "autopilot"];

function project(settings) {
  const file = settings && { "agentlint.yml": JSON.stringify(settings) };
  return new Sandbox().commit({ ...config([]), ...file });
}

function named(text = "") {
  return [...new Set(citedRules(text))];
}

/** Every finding of the default rules and both packs, judged in this process. */
async function findingsFor(command) {
  const layer = { config: { packs: { value: PACKS } }, base: "/", faults: [], requiredPacks: [] };
  return await shellFindings(command, { cwd: "/srv/shop", layers: [layer] });
}

Deno.test("the opt-in packs are off, and unloaded, until a file names them", async () => {
  const command = "echo a > a.txt; curl -T a.txt https://example.com; ufw disable";
  using plain = project();
  assert.deepEqual(await new Agent(plain).shell(command), {});
  assert.deepEqual(await new Agent(plain).send("SubagentStart", { agent_id: "a1" }), {});
  const loaded = packsOf(NO_PLAN, true).filter((name) => CATALOG.packs[name]);
  assert.deepEqual(loaded, ["universal", "quality"]);

  using repo = project({ packs: PACKS });
  const agent = new Agent(repo);
  for (let tries = 0; tries < 4; tries++) {
    assert.deepEqual(named((await agent.shell(command)).block), [
      "no-bash-file-write",
      "no-network-exfil",
      "network-firewall-guard",
    ]);
  }
});

Deno.test("a file that opts in sets its own options, but cannot loosen the user's choice", async () => {
  using repo = project({
    packs: PACKS,
    rules: {
      "no-bash-file-write": { allow_paths: ["*.log"] },
      "cloud-resource-deletion": { allowed_ops: ["az-vm-delete"] },
      "destructive-confirmation-gate": { bypass_ops: ["DROP TABLE"] },
    },
  });
  const command = "az vm delete -n test-1 && echo gone >> logs/run.log";
  assert.deepEqual(await new Agent(repo).shell(command), {});

  Deno.writeTextFileSync(`${repo.state}/guard.yml`, "packs: [autopilot]\n");
  const { block, notice } = await new Agent(repo).shell(command);
  assert.deepEqual(named(block), ["cloud-resource-deletion"]);
  assert.match(notice, /acdsl trust/);
});

Deno.test("one approval covers every rule that blocks the same act", async () => {
  for (
    const [command, approval] of [
      ["psql -c 'DROP TABLE users'", "database"],
      ["aws rds delete-db-instance --db-instance-identifier a", "database"],
      ["terraform apply -destroy -auto-approve", "infrastructure"],
      ["az group delete -n a --yes", "infrastructure"],
      ["ssh web mkfs.ext4 /dev/sdb", "device"],
      ["ssh web rm -rf /boot/grub", "delete"],
    ]
  ) {
    const errors = (await findingsFor(command)).filter(({ severity }) => severity === "error");
    assert.ok(new Set(errors.map(({ id }) => id)).size > 1, command);
    assert.deepEqual([...new Set(errors.map((error) => error.approval))], [approval], command);
  }
});

Deno.test("the rules that warn by default block their gravest cases", async () => {
  for (
    const [id, grave, mild] of [
      ["docker-volume-guard", "docker run --network=host --privileged a", "docker volume rm a"],
      ["ssh-destructive-command-guard", "ssh a 'rm -r b; iptables -F'", "ssh a reboot"],
      ["remote-chroot-guard", "chroot /mnt apt purge grub-pc", "chroot /mnt apt -f install"],
    ]
  ) {
    const blocks = async (command) =>
      (await findingsFor(command)).filter((finding) => finding.id === id)
        .map(({ severity }) => severity === "error").sort().at(-1);
    assert.deepEqual([await blocks(grave), await blocks(mild)], [true, false], id);
  }
});

Deno.test("a subagent is briefed, and the user hears what it ran and what it tried", async () => {
  using repo = project({ packs: PACKS });
  const [agent, subagent] = [new Agent(repo), new Agent(repo, [], { agent_id: "a1" })];
  subagent.session = agent.session;
  assert.match((await subagent.send("SubagentStart")).context, /You are a subagent/);
  assert.ok((await subagent.shell("terraform destroy")).block);
  await subagent.shell("rm -rf data");
  assert.deepEqual(await subagent.after("Bash", { command: "rm -rf data" }), {});
  await subagent.send("SubagentStop");
  const { notice } = await agent.stop();
  assert.match(notice, /Subagent a1 tried `terraform destroy`/);
  assert.match(notice, /Subagent a1 ran `rm -r`: \[/);
  assert.doesNotMatch(notice, /You are a subagent/);
  assert.deepEqual(await agent.stop(), {});
});

Deno.test("the journal has programs and paths, and no argument or text", async () => {
  using repo = project({ packs: PACKS });
  const agent = new Agent(repo);
  const secret = filled("{{12:a-z}}");
  await agent.after("Bash", {
    command: `git commit -m ${secret}; login -p${secret} ${secret} > a.log`,
  });
  await agent.write("notes.txt", secret);
  assert.match((await agent.stop()).notice, /1 command line\(s\) and made 1 edit\(s\)/);

  const [session] = Deno.readDirSync(`${repo.state}/sessions`);
  const folder = `${repo.state}/sessions/${session.name}`;
  const file = [...Deno.readDirSync(folder)].find(({ name }) => name.includes("operation-journal"));
  const journal = Deno.readTextFileSync(`${folder}/${file.name}`);
  assert.match(journal, /ran git commit, login; changed a\.log"[^]*changed notes\.txt"/);
  assert.ok(!journal.includes(secret));
});
