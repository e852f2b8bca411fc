// The signing keys that frameworks generate for development and tests, and expect to be committed.

import { type SecretMatch, textBefore } from "./match.ts";

/**
 * Each row is a file, and the text that leads up to the key there. The names are exact, since a
 * service's real key may stand in the same file.
 */
const GENERATED: [file: RegExp, lead: RegExp][] = [
  // Phoenix and Ash
  [/(?:^|\/)config\/(?:dev|test)\.exs$/, /\b(?:secret_key_base|token_signing_secret):\s+"$/],
  // Rails
  [/(?:^|\/)config\/environments\/(?:development|test)\.rb$/, /\.secret_key_base = ["']$/],
  [
    /(?:^|\/)config\/secrets\.yml$/,
    /\n(?:development|test):.*\n(?:(?:[ #].*)?\n)* +secret_key_base: ["']?$/,
  ],
  // Django and Flask
  [
    /(?:^|\/)(?:settings[/_](?:dev|development|local|test|testing)|(?:dev|test)_settings)\.py$/,
    /(?:\nSECRET_KEY = |["'](?:DJANGO_)?SECRET_KEY["'],\s*)["']$/,
  ],
  // Laravel, AdonisJS and Symfony
  [/(?:^|\/)\.env\.(?:dev|development|test|testing)$/, /\nAPP_(?:KEY|SECRET)=["']?$/],
  [/(?:^|\/)phpunit(?:\.dist)?\.xml(?:\.dist)?$/, /name="APP_(?:KEY|SECRET)" value="$/],
];

/** `django-admin startproject` marks its key so, and Django's deployment check refuses it. */
const DJANGO_MARK = "django-insecure-";
const DJANGO_SETTINGS = /(?:^|\/)settings(?:\/(?:base|common))?\.py$/;

/** Whether a secret that was found in `text` is such a key, in the file where it belongs. */
export function isDevelopmentKey(
  { guessed, value, start }: SecretMatch,
  text: string,
  path: string,
): boolean {
  if (!guessed) return false;
  if (value.startsWith(DJANGO_MARK) && DJANGO_SETTINGS.test(path)) return true;
  const before = (start > 1000 ? "" : "\n") +
    textBefore(text, start, 1000).replace(/[\r\ufeff]/g, "");
  return GENERATED.some(([file, lead]) => file.test(path) && lead.test(before));
}
