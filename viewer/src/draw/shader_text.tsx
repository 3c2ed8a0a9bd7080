// A shader's disassembly, or the source that it embeds.
import { useState } from "preact/hooks";
import { askJson, select, sqlText } from "../data/api";
import { useCapture } from "../data/capture";
import { useLoad } from "../data/load";
import { Menu } from "../parts/controls";
import { Await, Empty } from "../parts/panels";

// Past this, colours would cost more elements than a page can bear.
const longestColoured = 200_000;
const tokens =
  /((?:\/\/|;).*)|(^[ \t]*[a-z]\w*)|(\b(?:[rvoxtsu]|cb|icb|CB|[TSU])\d+\b|%\w+)|(-?\b\d[\w.+-]*)/gm;
const tokenClasses = ["comment", "opcode", "register", "literal"];

export function coloured(text: string) {
  if (text.length > longestColoured) return text;
  // Each match leaves its groups among the pieces, after the plain text before it.
  return text.split(tokens).map((piece, index) => {
    const style = tokenClasses[(index % (tokenClasses.length + 1)) - 1];
    return piece && style ? <span class={style}>{piece}</span> : piece;
  });
}

function Numbered({ label, text }: { label: string; text: string }) {
  return (
    <div class="code">
      <pre aria-hidden="true">
        {text
          .split("\n")
          .map((_, line) => line + 1)
          .join("\n")}
      </pre>
      <pre aria-label={label}>{label === "Source" ? text : coloured(text)}</pre>
    </div>
  );
}

export function ShaderText({ hash }: { hash: string }) {
  const { file } = useCapture();
  const [shown, setShown] = useState(-1);
  const files =
    useLoad(() => askJson<{ name: string; text: string }[]>("source", { file, hash }), [file, hash])
      .value ?? [];
  const source = files[shown];
  return (
    <>
      {files.length > 0 && (
        <div class="toolbar">
          <Menu
            label="Show"
            value={shown}
            options={[
              [-1, "Disassembly"],
              ...files.map(({ name }, index): [number, string] => [index, name]),
            ]}
            onChange={setShown}
          />
        </div>
      )}
      {source ? <Numbered label="Source" text={source.text} /> : <Disassembly hash={hash} />}
    </>
  );
}

function Disassembly({ hash }: { hash: string }) {
  const { file } = useCapture();
  const rows = useLoad(
    () =>
      select<{ disassembly: string | null; disassembly_error: string | null }>(
        file,
        `SELECT disassembly, disassembly_error FROM shaders WHERE hash = ${sqlText(hash)}`,
      ),
    [file, hash],
  );
  return (
    <Await data={rows}>
      {([shader]) => {
        const text = shader?.disassembly?.trimEnd();
        if (!text)
          return (
            <Empty>There is no disassembly: {shader?.disassembly_error ?? "no such shader"}.</Empty>
          );
        return <Numbered label="Disassembly" text={text} />;
      }}
    </Await>
  );
}
