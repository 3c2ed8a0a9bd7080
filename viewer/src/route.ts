// What is on show, kept in the address as #/VIEW?NAME=VALUE, so that every view has a URL.
import { useEffect, useState } from "preact/hooks";

export type Settings = Record<string, string | number | null | undefined>;

export class Route {
  readonly view: string;
  readonly settings: Record<string, string>;

  constructor(hash: string) {
    const [, view, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
    this.view = view || "image";
    this.settings = Object.fromEntries(new URLSearchParams(query));
  }

  text(name: string): string | undefined {
    return this.settings[name];
  }

  number(name: string): number | undefined {
    const value = Number(this.settings[name] || NaN);
    return Number.isFinite(value) ? value : undefined;
  }
}

export function queryString(settings: Settings): string {
  const given = Object.entries(settings).filter(([, value]) => (value ?? null) !== null);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

// The page follows `current` at once. Browsers limit how often the address may change, so it lags.
const addressDelayMs = 100;
let current = location.hash;
let written = current;
let pending: ReturnType<typeof setTimeout> | undefined;
const followers = new Set<() => void>();

function follow(link: string): void {
  current = link;
  for (const follower of followers) follower();
}

function writeAddress(): void {
  // If they differ, a link has just been followed.
  if (location.hash !== written || written === current) return;
  history.replaceState(null, "", current);
  current = written = location.hash;
}

addEventListener("hashchange", () => follow((written = location.hash)));
addEventListener("click", writeAddress, true);

export const presentRoute = () => new Route(current);

/** The address of a view. It stays in the same file, unless `settings` names another. */
export function linkTo(view: string, settings: Settings = {}): string {
  const query = queryString({ file: presentRoute().text("file"), ...settings });
  return `#/${view}${query && "?"}${query}`;
}

/** The present address with some settings changed. Null removes one. */
export function linkWith(changes: Settings): string {
  const route = presentRoute();
  return linkTo(route.view, { ...route.settings, ...changes });
}

export function go(link: string): void {
  writeAddress();
  location.hash = link;
}

/** As `go`, but not a step for the Back button. */
export function replace(link: string): void {
  if (location.hash !== written) return;
  follow(link);
  if (pending) return;
  writeAddress();
  pending = setTimeout(() => {
    pending = undefined;
    writeAddress();
  }, addressDelayMs);
}

export function adjust(changes: Settings): void {
  replace(linkWith(changes));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(presentRoute);
  useEffect(() => {
    const update = () => setRoute(presentRoute());
    followers.add(update);
    update();
    return () => void followers.delete(update);
  }, []);
  return route;
}
