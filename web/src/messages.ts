// The types of the messages between the page and the worker, and between pages. Those that the Rust code reads or
// writes are generated from `src/app/host/browser/protocol.rs`. This file adds those that only TypeScript handles.

import type { Addressed, PageMessage as RustMessage } from "../generated/protocol.ts";

export type * from "../generated/protocol.ts";

export type Position = [number, number];

/** Identifies one load of the explorer's page, so that the worker can find the tabs that it stored before. */
export interface PageLoad {
  /** The random name of this load. */
  page: string;
  /** The names of the same page's earlier loads, the newest first. */
  earlier: string[];
  isReload: boolean;
}

/** A message from the page to the worker. */
export type WorkerMessage =
  // `folder` is the address that the module is fetched from, and `absence` is the reason if there is no WebGPU.
  | { kind: "start"; folder: string; absence: string | null }
  | { kind: "restore"; load: PageLoad }
  | { kind: "storeAgain" }
  | { kind: "file"; path: string; contents: Blob }
  | ({ kind: "request" } & Addressed);

/** A message from the worker to the page. */
export type PageMessage =
  | Exclude<RustMessage, { kind: "picture" }>
  | (Extract<RustMessage, { kind: "picture" }> & { picture: ImageBitmap })
  | { kind: "download"; name: string; contents: Blob }
  // `isBehind` says that a write to IndexedDB is unfinished, and `failure` is the error of one that failed.
  | { kind: "storing"; isBehind: boolean; failure: string | null }
  | { kind: "crash"; message: string };

/** A message between the open pages of a site, by which they find out whose stored tabs are free to adopt. */
export type PagesMessage =
  { kind: "rollCall" } | { kind: "present"; pages: string[] } | { kind: "taken"; pages: string[] };
