// Links to the things in a capture.
import type { ComponentChildren } from "preact";
import { useCapture, type Copy } from "../data/capture";
import { copySettings, isImage, passName, passById, resourceName } from "../data/lookup";
import { linkTo, type Settings } from "../route";

export function EventLink({
  id,
  command,
  children,
}: {
  id: number;
  command?: number | null;
  children?: ComponentChildren;
}) {
  return <a href={linkTo("event", { event: id, command })}>{children ?? id}</a>;
}

/** Under the name that it had at the event `at`. */
export function ResourceLink({ id, at }: { id: number; at?: number | null }) {
  return <a href={linkTo("resources", { resource: id })}>{resourceName(useCapture(), id, at)}</a>;
}

export function ShaderLink({ hash }: { hash: string }) {
  return (
    <a class="mono" href={linkTo("shaders", { hash })}>
      {hash.slice(0, 12)}
    </a>
  );
}

export function PassLink({ id }: { id: number }) {
  const capture = useCapture();
  const pass = passById(capture, id);
  const name = pass ? passName(capture, pass) : `Pass ${id}`;
  return <a href={linkTo("image", { event: pass?.last_event })}>{name}</a>;
}

export function copyLink(copy: Copy, settings: Settings = {}): string {
  return linkTo(isImage(copy) ? "image" : "buffer", { ...copySettings(copy), ...settings });
}

export function CopyLink({ copy }: { copy: Copy }) {
  return <a href={copyLink(copy)}>{`${copy.table} ${copy.id}`}</a>;
}
