// The messages between the page and the worker. `src/app/host/browser/protocol.rs` has the same types.

/** The worker's folders, as in `src/platform/browser/folders.rs`. */
export const GIVEN = "given";
export const KEPT = "kept";
export const RECOVERY = `${KEPT}/recovery`;
export const SETTINGS = `${KEPT}/settings.json`;

/** The `BroadcastChannel` between all the explorers of a site. */
export const PAGES_CHANNEL = "lifescope";

export type PagesMessage =
  { kind: "rollCall" } | { kind: "present"; pages: string[] } | { kind: "taken"; pages: string[] };

/** The name of the lock that a page holds while it is open. */
export function lockOf(page: string): string {
  return `lifescope/pages/${page}`;
}

/** Only a secure page has `crypto.randomUUID`. */
export function randomName(): string {
  return [...crypto.getRandomValues(new BigUint64Array(2))].map((part) => part.toString(36)).join("-");
}

export interface PageLoad {
  page: string;
  /** The names of the same page's earlier loads, the newest first. */
  earlier: string[];
  isReload: boolean;
}

export type Position = [number, number];
export type PickPurpose = "open" | "openInTab" | "picture";
export type ViewerControl = "play" | "pause" | "step" | "slower" | "faster" | "fit";

export type PageEvent =
  | { held: { alt: boolean; ctrl: boolean; shift: boolean; meta: boolean } }
  | { move: Position }
  | { button: { at: Position; button: number; isDown: boolean } }
  | "leave"
  | { wheel: { delta: Position; isInLines: boolean } }
  | { pinch: number }
  | { touch: { id: number; at: Position; phase: "start" | "move" | "end" } }
  | { key: { key: string; code: string; isDown: boolean; repeats: boolean } }
  | { text: string }
  | { paste: string }
  | { focus: boolean };

export interface FrameInput {
  size: Position;
  pixelRatio: number;
  isFullScreen: boolean;
  wantsPicture: boolean;
  events: PageEvent[];
}

export type ViewerCall =
  | { load: { fields: [string, string][]; file: string | null } }
  | { advance: string }
  | "reset"
  | { text: string }
  | "fragment";

export type PageRequest =
  | { openExplorer: { address: string; fragment: string; isOwnFragment: boolean } }
  | "openViewer"
  | "close"
  | { frame: FrameInput | null }
  | { link: string }
  | { files: { paths: string[]; purpose: PickPurpose } }
  | { warn: string }
  | { call: [number, ViewerCall] }
  | { control: ViewerControl };

export interface PlayerState {
  isPlaying: boolean;
  generation: string;
  population: string;
  speed: string;
  notice: string | null;
}

export interface FrameOutput {
  hasPicture: boolean;
  isInSight: boolean;
  delay: number | null;
  cursor: string;
  caret: Position | null;
  copied: string | null;
  wantsPaste: boolean;
  fullScreen: boolean | null;
  title: string;
  hasUnsavedEdits: boolean;
  hasEditsAtRisk: boolean;
  player: PlayerState | null;
  failure: string | null;
}

export type WorkerMessage =
  | { kind: "start"; folder: string; absence: string | null }
  | { kind: "restore"; load: PageLoad }
  | { kind: "storeAgain" }
  | { kind: "file"; path: string; contents: Blob }
  | { kind: "request"; screen: number; request: PageRequest };

export type PageMessage =
  | { kind: "wake"; screen: number }
  | { kind: "frame"; screen: number; output: FrameOutput }
  | { kind: "picture"; screen: number; picture: ImageBitmap }
  | { kind: "answer"; call: number; value: unknown }
  | { kind: "refusal"; call: number; message: string }
  | { kind: "address"; fragment: string }
  | { kind: "pick"; purpose: PickPurpose }
  | { kind: "browsersKeys"; keys: string[] }
  | { kind: "download"; name: string; contents: Blob }
  // Whether the browser's store lacks something that it has been given, and why if it never will have it.
  | { kind: "storing"; isBehind: boolean; failure: string | null }
  | { kind: "crash"; message: string };
