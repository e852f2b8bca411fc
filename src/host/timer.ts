// The first `setTimeout` loads Node's timers and errors, which costs a hook a fifth of its time.

/** Calls `act` after that long, and keeps the process alive until then. The result cancels it. */
export function after(milliseconds: number, act: () => void): () => void {
  const signal = AbortSignal.timeout(Math.max(0, Math.ceil(milliseconds)));
  signal.addEventListener("abort", act);
  return () => signal.removeEventListener("abort", act);
}

/** As `after`, but again and again. */
export function every(milliseconds: number, act: () => void): () => void {
  let cancel: () => void;
  const wait = (): void => {
    cancel = after(milliseconds, () => {
      wait();
      act();
    });
  };
  wait();
  return () => cancel();
}

/** By then, all work that can go on without I/O has done so. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => after(0, resolve));
}
