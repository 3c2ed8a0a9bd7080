// A shader's disassembly.
import { select, sqlText } from "../data/api";
import { useCapture } from "../data/capture";
import { useLoad } from "../data/load";
import { Await, Empty } from "../parts/panels";

// Past this, colours would cost more elements than a page can bear.
const longestColoured = 200_000;
const tokens =
  /((?:\/\/|;).*)|(^[ \t]*[a-z]\w*)|(\b(?:[rvoxtsu]|cb|icb|CB|[TSU])\d+\b|%\w+)|(-?\b\d[\w.+-]*)/gm;
const tokenClasses = ["comment", "opcode", "register", "literal"];

function coloured(text: string) {
  if (text.length > longestColoured) return text;
  // Each match leaves its groups among the pieces, after the plain text before it.
  return text.split(tokens).map((piece, index) => {
    const style = tokenClasses[(index % (tokenClasses.length + 1)) - 1];
    return piece && style ? <span class={style}>{piece}</span> : piece;
  });
}

export function ShaderText({ hash }: { hash: string }) {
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
        return (
          <div class="code">
            <pre aria-hidden="true">
              {text
                .split("\n")
                .map((_, line) => line + 1)
                .join("\n")}
            </pre>
            <pre aria-label="Disassembly">{coloured(text)}</pre>
          </div>
        );
      }}
    </Await>
  );
}
