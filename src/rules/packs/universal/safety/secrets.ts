import type { Call, ChangedFile } from "../../../../core/call.ts";
import { memoized } from "../../../../core/concurrency.ts";
import type { Hit } from "../../../../core/finding.ts";
import type { Operation } from "../../../../core/operation.ts";
import { defineRule } from "../../../../core/rule.ts";
import { resolve } from "../../../../host/paths.ts";
import { findSecrets, type Secret } from "../../../../syntax/secrets.ts";
import { isDevelopmentKey } from "../../../../syntax/secrets/development_keys.ts";
import type { Sensitivity } from "../../../../syntax/secrets/match.ts";
import { flagTexts } from "../../../../syntax/shell/operation.ts";
import { nameTable } from "../../../../syntax/name_table.ts";
import { fromRoot } from "./disk_changes.ts";

export const noSecrets = defineRule({
  id: "no-secrets",
  on: ["shell", "write", "fetch", "dispatch"],
  severity: "error",
  protected: true,
  lasting: true,
  why: "A credential in a file or a command ends up in history and logs, and must then be replaced",
  options: {
    extra_prefixes: {
      default: [] as string[],
      description: "How your own tokens start, such as `acme_live_`",
    },
    strict_mode: {
      default: false,
      description:
        "Also block weak and local passwords, random values in tests, and a framework's development key",
    },
  },
  *check(call) {
    const { strict_mode: strict, extra_prefixes: prefixes } = call.options;
    const sensitivity = { strict, prefixes };
    yield* inFiles(call.files.filter(({ operation }) => !operation), sensitivity);
    if (call.command) yield* inCommand(call, sensitivity);
    for (const { kind } of call.urls.flatMap((url) => findSecrets(url, sensitivity))) {
      yield {
        message: `The URL holds ${kind}, which servers and proxies on its way would log`,
        fix: "Leave it out, or use curl and pass it from an environment variable",
        approval: "secret",
      };
    }
    for (const { kind, line } of findSecrets(call.brief, sensitivity)) {
      yield {
        message: `Line ${line} of the brief holds ${kind}, which one more transcript would keep`,
        fix: "Tell the subagent which environment variable holds it",
        approval: "secret",
      };
    }
  },
  examples: {
    fail: [
      "export GH_TOKEN=ghp_{{36}}",
      "git remote add origin https://oauth2:glpat-{{20}}@gitlab.com/acme/shop.git",
      "curl -H 'Authorization: Bearer {{40}}' https://api.acme.io/orders",
      "curl -u deploy:{{20}} https://repo.acme.io/",
      "mysql -h db.acme.io -u root -p{{16}} shop",
      "docker login --username ci --password {{24}}",
      "psql postgres://shop:{{14}}@db.acme.io/shop",
      "PGPASSWORD={{18}} pg_dump shop",
      "npm config set //registry.npmjs.org/:_authToken npm_{{36}}",
      "echo 'xoxb-'\"{{12:0-9}}-{{13:0-9}}-{{24}}\" > notes.txt",
      "start=AKIA; aws configure set aws_access_key_id ${start}{{16:A-Z2-7}}",
      "tee -a app.py <<EOF\nclient = Client('sk-proj-{{80}}')\nEOF",
      "make deploy # with dop_v1_{{64:a-f0-9}}",
      "if then hf_{{34:A-Za-z}} (",
      { url: "https://api.acme.io/orders?api_key={{32}}" },
      { path: "pay.rb", after: "Stripe.api_key = 'sk_live_{{24}}'" },
      { path: "mail.go", after: 'client := mail.New("SG.{{22}}.{{43}}")' },
      { path: "pay.test.ts", after: 'const key = "sk_live_{{24}}";' },
      { path: "deploy.yml", after: "db:\n  password: {{20}}\n" },
      { path: "pod.yml", after: "- name: API_TOKEN\n  value: {{32}}\n" },
      { path: "web.config", after: '<add key="ApiKey" value="{{32}}" />' },
      { path: "main.rs", after: 'const API_KEY: &str = "{{32:a-f0-9}}";' },
      { path: "app.py", after: 'key = os.getenv("SIGNING_SECRET", "{{44}}")' },
      { path: "app.js", after: 'const key = process.env.API_KEY || "{{30}}";' },
      { path: "settings.xml", after: "<password>{{22}}</password>" },
      { path: ".env.example", after: "STORAGE=AccountName=shop;AccountKey={{86}}==" },
      { path: "notes.md", after: "-----BEGIN PRIVATE KEY-----\n{{64}}\n-----END PRIVATE KEY-----" },
      { path: "account.json", after: '{"pem": "-----BEGIN PRIVATE KEY-----\\n{{64}}\\n{{200}}"}' },
      { path: "ci.sh", before: "A=ghp_{{36}}\n", after: "A=ghp_{{36}}\nB=ghs_{{36}}\n" },
      { path: "config/prod.exs", after: 'secret_key_base: "{{64}}"' },
      { path: "config/dev.exs", after: 'secret_key_base: "ghp_{{36}}"' },
      { path: "config/dev.exs", after: 'secret_key_base: "{{64}}",\napi_key: "{{32}}"' },
      {
        path: "config/dev.exs",
        after: 'secret_key_base: "{{64}}"',
        options: { strict_mode: true },
      },
      {
        path: "config/secrets.yml",
        after: "test:\n  a: b\nproduction:\n  secret_key_base: {{128:a-f0-9}}",
      },
      { path: "shop/settings.py", after: 'SECRET_KEY = "{{50}}"' },
      { path: "settings/production.py", after: 'SECRET_KEY = "django-insecure-{{50}}"' },
      { path: "settings/dev.py", after: 'PAY_SECRET_KEY = "{{50}}"' },
      `echo 'secret_key_base: "{{64}}"' | tee config/dev.exs config/runtime.exs`,
      { path: "a.txt", after: "acme_live_{{20}}", options: { extra_prefixes: ["acme_live_"] } },
      { command: "psql postgres://me:letmein@localhost/shop", options: { strict_mode: true } },
    ],
    warn: ["tests/login_test.py", "conftest.py", "src/LoginTest.java"]
      .map((path) => ({ path, after: 'session_token = "{{32}}"' })),
    pass: [
      { command: "sed -i s/ghp_{{36}}/TOKEN/ a.js", given: { "a.js": "t = 'ghp_{{36}}'" } },
      {
        command: "apply_patch <<'P'\n*** Update File: a.js\n-t = 'ghp_{{36}}'\n+t = token()\nP",
        given: { "a.js": "t = 'ghp_{{36}}'" },
      },
      `curl localhost:3000/login -d '{"password": "MyP@ssw0rd2024"}'`,
      'curl -H "Authorization: Bearer $API_TOKEN" https://api.acme.io/orders',
      "export GH_TOKEN=$(gh auth token)",
      "grep -rnE 'ghp_[A-Za-z0-9]{36}|AKIA[A-Z0-9]{16}' src",
      "docker run -e POSTGRES_PASSWORD=postgres -p 5432:5432 postgres",
      "psql postgres://shop:shop_dev_1@localhost:5432/shop",
      "git checkout {{40:a-f0-9}}",
      "npm_config_registry=https://npm.acme.io npm ci",
      "open 'http://localhost:8888/lab?token={{48:a-f0-9}}'",
      { url: "https://files.acme.io/a.zip?X-Amz-Credential=AKIA{{16:A-Z2-7}}%2F20260101" },
      { path: "ci.sh", before: "A=ghp_{{36}}\n", after: "set -e\n  export A=ghp_{{36}}\n" },
      { path: "ci.sh", before: "A=ghp_{{36}}\n", after: "A=$GH_TOKEN\n" },
      { path: "README.md", after: "GH_TOKEN=ghp_{{36:x}}\nAWS_KEY=AKIA{{9:A-Z}}EXAMPLE" },
      { path: "pod.yml", after: "- name: TLS_SECRET\n  value: shop-tls-2024\n" },
      { path: "form.html", after: '<input name="authenticity_token" value="{{44}}">' },
      { path: "README.md", after: "ghp_abcdefghijklmnopqrstuvwxyz0123456789" },
      { path: "README.md", after: "sk-ant-api03-paste-the-key-from-the-console-in-here" },
      { path: "README.md", after: "mongodb+srv://admin:<password>@cluster0.mongodb.net" },
      {
        path: "README.md",
        after: "-----BEGIN PRIVATE KEY-----\n{{64}}\n...\n-----END PRIVATE KEY",
      },
      { path: "ca.txt", after: "-----BEGIN PUBLIC KEY-----\n{{64}}\n-----END PUBLIC KEY-----" },
      { path: "ci.yml", after: "token: ${{ secrets.DEPLOY_TOKEN }}\nsecretName: shop-tls-2026" },
      { path: "pay.js", after: 'const apiKey = "pk_live_{{24}}";' },
      { path: "web.js", after: '{ apiKey: "AIza{{35}}", authDomain: "shop.firebaseapp.com" }' },
      { path: "lock.json", after: '"js-tokens": { "integrity": "sha512-{{86}}==" }' },
      { path: "seed.sql", after: "UPDATE users SET password = '$2b$12${{53}}';" },
      { path: "page.json", after: '{ "nextPageToken": "{{40}}", "cacheKey": "{{32}}" }' },
      { path: "config/dev.exs", after: 'secret_key_base: "{{64}}"' },
      { path: "apps/web/config/test.exs", after: 'secret_key_base:\r\n    "{{64}}"' },
      `cat > config/dev.exs <<'E'\nconfig :shop, secret_key_base: "{{64}}"\nE`,
      { path: "config/secrets.yml", after: "development:\n  secret_key_base: {{128:a-f0-9}}" },
      { path: "config/environments/test.rb", after: 'config.secret_key_base = "{{64}}"' },
      { path: "shop/settings.py", after: 'SECRET_KEY = "django-insecure-{{50}}"' },
      { path: "settings/dev.py", after: 'SECRET_KEY = "{{50}}"' },
      { path: ".env.testing", after: "APP_KEY=base64:{{43}}=" },
      { path: "phpunit.xml", after: '<env name="APP_KEY" value="base64:{{43}}="/>' },
      { path: "app.ts", after: "const token = base64UrlEncodeV2Payload;" },
    ],
  },
});

function* inFiles(files: ChangedFile[], sensitivity: Sensitivity): Generator<Hit> {
  let wasThere: ((secret: Secret) => boolean) | undefined;
  for (const { path, after = "", fragment } of files) {
    for (const secret of findSecrets(after, sensitivity)) {
      if (!sensitivity.strict && isDevelopmentKey(secret, after, path)) continue;
      // Any file of the call counts, since a patch can move text from one to another.
      wasThere ??= presenceIn(files.map(({ before }) => before).join("\n"), sensitivity);
      if (wasThere(secret)) continue;
      yield { ...written(secret, path, sensitivity), line: fragment ? undefined : secret.line };
    }
  }
}

function presenceIn(text: string, sensitivity: Sensitivity): (secret: Secret) => boolean {
  const values = new Set(findSecrets(text, sensitivity).map(({ value }) => value));
  // The value may have been there under a harmless name. Each look reads the whole text, so they
  // are counted.
  let looks = 100;
  return ({ value }) => values.has(value) || (looks-- > 0 && text.includes(value));
}

const TEST_FILE =
  /(?:^|[/.])(?:_*[tT]ests?_*|specs?|e2e|_*(?:fixtures|mocks|snapshots)_*|testdata)\/|(?:^|[/._])(?:conf)?(?:test|spec)s?[._][^/]+$|Tests?\.\w+$/;

function written({ kind, guessed }: Secret, file: string, { strict }: Sensitivity): Hit {
  return {
    message: `This puts ${kind} in ${file}, for anyone who reads the file or its history`,
    fix: "Read it from an environment variable, and ask the user to set that. " +
      "For a test or a document, use a value that says it is fake, such as one ending in EXAMPLE",
    // Tests are full of random values that open nothing.
    severity: guessed && !strict && TEST_FILE.test(file) ? "warning" : undefined,
    file,
    approval: "secret",
  };
}

/** Searches a command as written and as expanded, since a secret may show in only one. */
function* inCommand(call: Call<unknown>, sensitivity: Sensitivity): Generator<Hit> {
  const asWritten = findSecrets(call.command, sensitivity);
  const lines = new Map(asWritten.map(({ value, line }) => [value, line]));
  const exposed = ({ kind, value }: Secret): Hit => ({
    message: `${lines.has(value) ? `Line ${lines.get(value)} of the` : "The"} command holds ` +
      `${kind}, which logs and the list of processes would show`,
    fix: 'Pass it as "$NAME", and ask the user to set that variable',
    approval: "secret",
  });

  // To take a secret out of a file, or to rewrite the file around it, a command must spell it.
  const editedBy = memoized((operation: Operation): string =>
    pathsEditedBy(operation, call).map((path) => call.host.read(path)).join("\n")
  );

  const reported = new Set<string>();
  const parts = partsOf(call);
  let [at, end] = [-1, 0];
  // One search of all the parts costs far less than one of each.
  const joined = parts.map(({ text }) => text).join(SEAM);
  for (const secret of findSecrets(joined, sensitivity)) {
    while (end <= secret.start) end += parts[++at].text.length + SEAM.length;
    const { operation, file } = parts[at];
    if (!file && reported.has(secret.value)) continue;
    reported.add(secret.value);
    if (operation && editedBy(operation).includes(secret.value)) continue;
    if (file && !sensitivity.strict && isDevelopmentKey(secret, joined, file)) continue;
    const hit = file ? written(secret, file, sensitivity) : exposed(secret);
    yield { ...hit, operation };
  }
  yield* asWritten.filter(({ value }) => !reported.has(value)).map(exposed);
}

function pathsEditedBy(operation: Operation, { changes }: Call<unknown>): string[] {
  const { program, stdin, args, cwd = "/" } = operation;
  if (program === "apply_patch") {
    const patch = stdin?.text ?? args[0]?.text ?? "";
    return [...patch.matchAll(/^\*\*\* Update File: (.+)/gm)].map(([, path]) => resolve(cwd, path));
  }
  return changes.filter((change) =>
    change.operation === operation && (change.text || change.kind === "edit")
  )
    .map(({ path }) => path);
}

/** Joins the parts for one search. No secret can match across it. */
const SEAM = "\n;\n";

interface Part {
  text: string;
  operation?: Operation;
  /** The file that it is written to. */
  file?: string;
}

/** The texts of a command to search, each once, with those that go into files first. */
function partsOf(call: Call<unknown>): Part[] {
  const parts: Part[] = call.changes.flatMap(({ text, path, operation }) =>
    text ? { text, operation, file: fromRoot(path, call) } : []
  );
  const seen = new Set<unknown>();
  const add = (text: string | undefined, operation?: Operation): void => {
    if (text && !seen.has(text)) parts.push({ text, operation });
    seen.add(text);
  };
  for (const operation of call.operations) {
    const { name, args, stdin, variables, program } = operation;
    add([name, ...args].map(({ text }) => text).join(" "), operation);
    add(stdin?.text, operation);
    for (const password of passwordsOf(program)?.(operation) ?? []) {
      add(`password='${password}'`, operation);
    }
    if (seen.has(variables)) continue;
    seen.add(variables);
    for (const [name, { text }] of variables) add(`${name}=${text}`, operation);
  }
  for (const text of call.unmodelled) add(text);
  return parts;
}

/** The passwords that a program takes behind a flag whose name does not say so. */
const passwordsOf = nameTable<(operation: Operation) => string[]>({
  curl: (operation) => flagTexts(operation, "-u", "--user").flatMap((login) => login.split(":")),
  "mysql mariadb mysqladmin mysqldump mongo mongosh": (operation) => flagTexts(operation, "-p"),
  "redis-cli valkey-cli": (operation) => flagTexts(operation, "-a"),
  sqlcmd: (operation) => flagTexts(operation, "-P"),
  "docker podman": ({ subcommand, args }) =>
    args.filter((_, at) => subcommand === "login" && args[at - 1]?.text === "-p")
      .map(({ text }) => text),
});
