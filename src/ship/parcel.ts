// A parcel is the content and the mode of one file that is shipped to a target.

import { AcdslError } from "../core/error.ts";
import { decode, encode } from "../core/text.ts";
import { isExecutable } from "../host/files.ts";

export interface Parcel {
  bytes: Uint8Array<ArrayBuffer>;
  executable: boolean;
  /** A verifier's program reads it, and may take a carriage return for a part of the line. */
  isInput?: boolean;
}

/** Parcels by their paths in the target. */
export type Parcels = Map<string, Parcel>;

/** Thrown when a rule cannot be shipped. That rule is refused, and the sync goes on. */
export class Unshippable extends AcdslError {}

export function parcelOfText(text: string, executable = false): Parcel {
  return { bytes: encode(text), executable };
}

export function parcelOfJson(value: unknown): Parcel {
  return parcelOfText(`${JSON.stringify(value, null, 2)}\n`);
}

export function parcelOfFile(path: string, executable = isExecutable(path)): Parcel {
  return { bytes: Deno.readFileSync(path), executable };
}

/** A program, a part of one or its input breaks if git changes its line endings. */
export function isVerbatim(path: string, { bytes, executable, isInput }: Parcel): boolean {
  return executable || isInput || /^bin\/|\.(ba|z)?sh$/.test(path) ||
    decode(bytes.subarray(0, 2)) === "#!";
}

export function writeParcel(path: string, { bytes, executable }: Parcel): void {
  // Only opening heeds the umask. Given the mode, writeFileSync would let every user write the file.
  Deno.openSync(path, { createNew: true, write: true, mode: executable ? 0o777 : 0o666 }).close();
  Deno.writeFileSync(path, bytes);
}
