// Tokens whose vendors gave them a recognizable form.

import { once } from "../../core/concurrency.ts";
import { couldBeRandom, fromBase64 } from "./randomness.ts";
import { matchAt, readAt, type SecretMatch, type Sensitivity, textBefore } from "./match.ts";

const BASE32 = /[A-Z2-7\d]{1,4096}(?![A-Za-z\d])/y;
const HEX = /[\da-f]{1,4096}(?![A-Za-z\d])/y;
const BASE62 = /[A-Za-z\d]{1,4096}/y;
const BASE64 = /[A-Za-z\d+/=]{1,4096}/y;
const URL_SAFE = /[\w-]{1,4096}/y;
const DOTTED = /[\w-]{1,4096}(?:\.[\w-]{1,4096}){0,3}/y;
const ANY_BASE64 = /[\w+/=-]{1,4096}/y;
/** An app's ID, and a JSON Web Token. */
const INSTALLATION = /\d{1,20}_[\w-]{1,4096}(?:\.[\w-]{1,4096}){2}/y;
const TEAM_KEY = /[\da-f]{8}_[\da-f]{64}/y;
const URL_PATH = /[\w/-]{1,4096}/y;

/** Vendors lengthen their tokens without notice, so only a weak prefix comes with a longest body. */
type Shape = [kind: string, prefixes: string, body: RegExp, shortest: number, longest?: number];

/** A prefix that extends another comes before it. */
const SHAPES: Shape[] = [
  // Clouds and hosting.
  ["an AWS access key", "AKIA ASIA ABIA ACCA", BASE32, 16, 16],
  ["an Amazon Bedrock key", "ABSK", BASE64, 100, 300],
  ["an Amazon Bedrock key", "bedrock-api-key-", BASE64, 100],
  ["a Google API key", "AIza", URL_SAFE, 33, 37],
  ["a Gemini API key", "AQ.", URL_SAFE, 40, 120],
  ["a Google OAuth secret", "GOCSPX- ya29.", DOTTED, 24],
  ["an Alibaba Cloud access key", "LTAI", BASE62, 16, 20],
  ["a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", BASE62, 40],
  ["a Heroku key", "HRKU-", URL_SAFE, 36],
  ["a Netlify token", "nfp_", BASE62, 32],
  ["a Fly.io token", "fm2_ fm1a_ fm1r_", BASE64, 100],
  ["a Fly.io token", "fo1_", URL_SAFE, 43, 43],
  ["a Scalingo token", "tk-us-", URL_SAFE, 48],
  ["an OpenShift token", "sha256~", URL_SAFE, 43, 43],
  ["a Supabase secret", "sbp_ sb_secret_", URL_SAFE, 28],
  ["a PlanetScale credential", "pscale_tkn_ pscale_pw_ pscale_oauth_", URL_SAFE, 32],
  ["a Databricks token", "dapi", HEX, 32, 32],
  ["a Pulumi token", "pul-", HEX, 40, 40],
  ["a Vault token", "hvs. hvb.", URL_SAFE, 24],
  ["a Doppler token", "dp.pt. dp.st. dp.sa. dp.ct.", DOTTED, 40],
  ["a Tailscale key", "tskey-", URL_SAFE, 30],
  ["a 1Password token", "ops_eyJ", ANY_BASE64, 100],
  ["an age secret key", "AGE-SECRET-KEY-1", BASE32, 58],

  // Forges and developers' services.
  ["a GitHub token", "ghs_", INSTALLATION, 100],
  ["a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", BASE62, 30],
  ["a GitHub token", "github_pat_", URL_SAFE, 50],
  ["a GitLab token", "glpat- gldt- glrt- glptt- glcbt- gloas- glagent- glsoat-", DOTTED, 20],
  ["a GitLab token", "glffct- glft- glimt- GR1348941", URL_SAFE, 20],
  ["a Sourcegraph token", "sgp_", URL_SAFE, 40],
  ["an Atlassian token", "ATATT ATCTT ATBB", URL_SAFE, 28],
  ["a CircleCI token", "CCIPAT_", URL_SAFE, 40],
  ["a Sentry token", "sntrys_ sntryu_", ANY_BASE64, 60],
  ["a Grafana token", "glsa_ glc_", ANY_BASE64, 32],
  ["a Dynatrace token", "dt0c01.", DOTTED, 80],
  ["a New Relic key", "NRAK-", BASE32, 27],
  ["a Postman key", "PMAK-", URL_SAFE, 50],
  ["a Linear key", "lin_api_", BASE62, 32],
  ["a Notion token", "ntn_", BASE62, 40],
  ["a Figma token", "figd_", URL_SAFE, 36],
  ["an Adobe client secret", "p8e-", URL_SAFE, 32, 32],
  ["a Frame.io token", "fio-u-", URL_SAFE, 60],
  ["an Infracost key", "ico-", BASE62, 32, 32],
  ["a Prefect key", "pnu_ pnb_", BASE62, 36],
  ["a ReadMe key", "rdme_", BASE62, 70],
  ["an acdsl team key", "acdsl_", TEAM_KEY, 73],

  // Package registries.
  ["an npm token", "npm_", BASE62, 32],
  ["a PyPI token", "pypi-", URL_SAFE, 60],
  ["a RubyGems key", "rubygems_", BASE62, 40],
  ["a crates.io token", "cio", BASE62, 32, 32],
  ["a NuGet key", "oy2", BASE62, 43, 43],
  ["a Docker token", "dckr_pat_ dckr_oat_", URL_SAFE, 24],
  ["an Artifactory key", "AKCp", BASE62, 69, 69],
  ["an Artifactory token", "cmVmdGtu", BASE62, 56, 56],
  ["a Clojars token", "CLOJARS_", BASE62, 60],

  // Model providers.
  ["an Anthropic key", "sk-ant-", URL_SAFE, 36],
  ["an OpenRouter key", "sk-or-v1-", BASE62, 40],
  ["an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", URL_SAFE, 32],
  ["a model provider's key", "sk-", BASE62, 32],
  ["a Hugging Face token", "hf_ api_org_", BASE62, 30, 40],
  ["a Groq key", "gsk_", BASE62, 48],
  ["an xAI key", "xai-", BASE62, 60],
  ["a Perplexity key", "pplx-", BASE62, 40],
  ["a Replicate token", "r8_", BASE62, 35, 40],
  ["an NVIDIA key", "nvapi-", URL_SAFE, 60],
  ["a LangSmith key", "lsv2_pt_ lsv2_sk_", URL_SAFE, 32],
  ["a Pinecone key", "pcsk_", URL_SAFE, 50],

  // Chat.
  ["a Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xoxo- xapp-", URL_SAFE, 30],
  ["a Slack webhook", "hooks.slack.com/services/ hooks.slack.com/triggers/", URL_PATH, 40],
  ["a Slack webhook", "hooks.slack.com/workflows/", URL_PATH, 40],
  ["a Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", URL_PATH, 70],

  // Payment and shipping.
  ["a Stripe key", "sk_live_ rk_live_ sk_test_ rk_test_ sk_prod_ rk_prod_", BASE62, 20],
  ["a webhook signing secret", "whsec_", BASE64, 24],
  ["a Square token", "sq0atp- sq0csp-", URL_SAFE, 22],
  ["a Shopify token", "shpat_ shpss_ shpca_ shppa_", BASE62, 32],
  ["a Flutterwave key", "FLWSECK- FLWSECK_TEST-", HEX, 32],
  ["a Duffel token", "duffel_live_ duffel_test_", URL_SAFE, 40],
  ["an EasyPost key", "EZAK EZTK", BASE62, 54, 54],
  ["a Shippo token", "shippo_live_ shippo_test_", HEX, 40],

  // Mail.
  ["a SendGrid key", "SG.", DOTTED, 60, 72],
  ["a Mailgun key", "key-", HEX, 32, 32],
  ["a Brevo key", "xkeysib- xsmtpsib-", URL_SAFE, 64],
];

/** Tokens known by a mark in their middle, not a prefix. The group is the random part. */
const MARKED: [kind: string, mark: string, token: RegExp][] = [
  ["a JSON Web Token", ".eyJ", /(?<![\w-])eyJ[\w-]{8,4096}\.eyJ[\w-]{8,16384}\.([\w-]{32,2048})/g],
  ["an Azure client secret", "Q~", /(?<![\w~.-])[\w~.-]{3}[78]Q~([\w~.-]{31,34})(?![\w~-])/g],
  ["a Terraform token", ".atlasv1.", /\b\w{14}\.atlasv1\.([\w-]{60,120})/g],
  ["a Telegram bot token", ":AA", /(?<!\d)\d{8,12}:(AA[\w-]{32,34})(?![\w-])/g],
  ["a Discord bot token", ".G", /(?<![\w-])[MNO][\w-]{23,27}\.G[\w-]{5}\.([\w-]{27,40})\b/g],
  ["a Mailchimp key", "-us", /\b([\da-f]{32})-us\d\d?\b/g],
  ["a Resend key", "re_", /(?<![\w-])re_([A-Za-z\d]{8}_[A-Za-z\d]{24})\b/g],
  ["an Airtable token", "pat", /\bpat[A-Za-z\d]{14}\.([\da-f]{64})\b/g],
  ["a Harness token", "at.", /\b[ps]at\.[\w-]{22}\.[A-Za-z\d]{24}\.([A-Za-z\d]{20})\b/g],
  ["a Cloudflare origin key", "v1.0-", /\bv1\.0-[\da-f]{24}-([\da-f]{146})\b/g],
  ["a MaxMind key", "_mmk", /\b[A-Za-z\d]{6}_([A-Za-z\d]{29})_mmk\b/g],
  [
    "a 1Password secret key",
    "A3-",
    /\bA3-([A-Z\d]{6}-[A-Z\d]{6}-?[A-Z\d]{5}(?:-[A-Z\d]{5}){3})\b/g,
  ],
  ["a Teams webhook", "/IncomingWebhook/", /\/IncomingWebhook\/([\da-f]{32})\/[\w/-]{36,200}/g],
];

const PREFIXES = once(() => SHAPES.flatMap(prefixesOf));

function prefixesOf(shape: Shape): [prefix: string, shape: Shape][] {
  return shape[1].split(" ").filter(Boolean).map((prefix) => [prefix, shape]);
}

export function* vendorTokens(
  text: string,
  { prefixes = [], strict }: Sensitivity,
): Generator<SecretMatch> {
  if (!text) return;
  const own = prefixes.flatMap((prefix) => prefixesOf(["a token", prefix, DOTTED, 10]));
  const holds = searchIn(text);
  for (const [prefix, shape] of PREFIXES().concat(own)) {
    if (holds(prefix)) yield* withPrefix(text, prefix, shape, strict);
  }
  for (const [kind, mark, token] of MARKED) {
    if (!holds(mark)) continue;
    for (const { 0: value, 1: random, index } of text.matchAll(token)) {
      if (couldBeRandom(random) && !isPublic(value, text, index)) yield matchAt(index, value, kind);
    }
  }
}

/** Below this length, a search for each prefix costs less than an index. */
const WORTH_INDEXING = 2000;
/** The index pays only once V8 has optimized its loop, which takes about this much text. */
let untilWarm = 100_000;

/** As `text.includes`, but a part is not searched for if the text lacks a pair of its letters. */
function searchIn(text: string): (part: string) => boolean {
  untilWarm -= text.length;
  if (text.length < WORTH_INDEXING || untilWarm > 0) return (part) => text.includes(part);
  const pairAt = (of: string, at: number): number =>
    (of.charCodeAt(at - 1) & 127) << 7 | of.charCodeAt(at) & 127;
  const pairs = new Uint8Array(1 << 14);
  for (let at = 1; at < text.length; at++) pairs[pairAt(text, at)] = 1;
  return (part) => {
    for (let at = 1; at < part.length; at++) if (!pairs[pairAt(part, at)]) return false;
    return text.includes(part);
  };
}

function* withPrefix(
  text: string,
  prefix: string,
  shape: Shape,
  strict?: boolean,
): Generator<SecretMatch> {
  const [kind, , alphabet, shortest, longest = Infinity] = shape;
  for (let at = text.indexOf(prefix), end; at >= 0; at = text.indexOf(prefix, end)) {
    end = at + prefix.length;
    if (!startsWord(text, at)) continue;
    const body = readAt(text, end, alphabet)?.[0] ?? "";
    end += body.length;
    // A message that was clipped may end in most of a token.
    const least = strict && text[end] === "…" ? Math.min(shortest, 8) : shortest;
    if (body.length < least || body.length > longest || !couldBeRandom(body)) continue;
    if (!isPublic(prefix + body, text, at)) yield matchAt(at, prefix + body, kind);
  }
}

const WORD_START = /(?<=^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2}|\s-[a-z])(?<![\w+-]{12}[_+-])/y;

/** A token may follow an escape or a short flag, but not start within a name or encoded data. */
function startsWord(text: string, at: number): boolean {
  return readAt(text, at, WORD_START) !== null;
}

/** Some keys are meant to be handed out, or open nothing any more. */
function isPublic(token: string, text: string, at: number): boolean {
  if (token.startsWith("eyJ")) return isHarmlessJwt(token);
  // A signed link carries the key's ID, and not the key.
  if (/^A[KS]IA/.test(token)) {
    return /(?:Credential|[?&]AWSAccessKeyId)(?:=|%3D)$/i.test(textBefore(text, at, 20));
  }
  // Firebase and Maps have their keys in the page that every visitor loads.
  return token.startsWith("AIza") &&
    /authDomain|firebase|current_key|maps\/(?:api\/js|embed)|PUBLIC_\w*=$/im
      .test(`${textBefore(text, at, 200)}\n${text.slice(at, at + 200)}`);
}

function isHarmlessJwt(token: string): boolean {
  const claims = fromBase64(token.split(".")[1]) ?? "";
  const expires = Number(/"exp": ?(\d+)/.exec(claims)?.[1] ?? Infinity);
  const namesNobody = claims.endsWith("}") &&
    !/"(?:sub|iss|aud|iat|exp|role|user\w*)"/.test(claims);
  return namesNobody || expires * 1000 < Date.now() ||
    /"anon"|1234567890|John Doe|-demo"/.test(claims);
}
