// What the browser says of the machine.

/** In bytes. Only Chromium says, and elsewhere a phone is taken to have less than a desktop. */
export function deviceMemory(): number {
  const { deviceMemory: gibibytes, userAgent } = navigator as WorkerNavigator & { deviceMemory?: number };
  return (gibibytes ?? (/Mobile/.test(userAgent) ? 2 : 4)) * 2 ** 30;
}
