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

/** The address of a view. It stays in the same file, unless `settings` names another. */
export function linkTo(view: string, settings: Settings = {}): string {
  const query = queryString({ file: new Route(location.hash).text("file"), ...settings });
  return `#/${view}${query && "?"}${query}`;
}

/** The present address with some settings changed. Null removes one. */
export function linkWith(changes: Settings): string {
  const route = new Route(location.hash);
  return linkTo(route.view, { ...route.settings, ...changes });
}

export function go(link: string): void {
  location.hash = link;
}

/** As `go`, but not a step for the Back button. */
export function replace(link: string): void {
  location.replace(link);
}

export function adjust(changes: Settings): void {
  replace(linkWith(changes));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(() => new Route(location.hash));
  useEffect(() => {
    const update = () => setRoute(new Route(location.hash));
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
