// The shaders, and the text and draws of one.
import { select, sqlText } from "../data/api";
import { useCapture } from "../data/capture";
import { useLoad } from "../data/load";
import { countText, sizeText } from "../data/text";
import { registerText, stageName, withSet } from "../draw/draw";
import { ShaderText } from "../draw/shader_text";
import { Chooser } from "../parts/chooser";
import { EventLink } from "../parts/links";
import { Await, Empty, Section, Table } from "../parts/panels";
import { linkTo, type Route } from "../route";

interface Shader {
  hash: string;
  stage: string;
  size: number;
  pipeline: string | null;
}

interface Declared {
  name: string;
  kind: string;
  type: string;
  slot: number;
  space: number;
  slots: number | null;
}

const shadersSql = `
  SELECT hash, s.stage AS stage, size,
    min(nullif(name, '')) || iif(count(*) > 1, ' and ' || (count(*) - 1) || ' more', '') AS pipeline
  FROM shaders s
  LEFT JOIN pipeline_shaders ON shader = hash LEFT JOIN pipelines p ON p.id = pipeline
  GROUP BY hash ORDER BY s.rowid`;

function Details({ shader }: { shader: Shader }) {
  const capture = useCapture();
  const { hash } = shader;
  const about = useLoad(
    () =>
      Promise.all([
        select<{ bindings: string | null }>(
          capture.file,
          `SELECT reflection -> '$.bindings' AS bindings FROM shaders WHERE hash = ${sqlText(hash)}`,
        ).then(([row]) =>
          (JSON.parse(row?.bindings ?? "[]") as Declared[]).map((each) => withSet(capture, each)),
        ),
        select<{ event: number; call: string; marker: number | null }>(
          capture.file,
          `SELECT event, call, marker FROM draws JOIN pipeline_shaders USING (pipeline)
           WHERE shader = ${sqlText(hash)} ORDER BY event`,
        ),
      ]),
    [capture, hash],
  );
  return (
    <div class="pane">
      <header class="heading">
        <h1>{stageName(shader.stage)} shader</h1>
        <span class="dim">
          <span class="mono">{hash}</span> · {sizeText(shader.size)}
        </span>
      </header>
      <div class="columns stacks">
        {" "}
        <div class="scroller">
          {" "}
          <ShaderText hash={hash} />
        </div>
        <aside class="side narrow headless">
          <Await data={about}>
            {([declared, draws]) => (
              <>
                <Section title="Declares" note={declared.length === 0 && "nothing that is known"}>
                  <Table
                    rows={declared}
                    columns={[
                      { title: "Slot", style: "mono dim", cell: registerText },
                      {
                        title: "Name",
                        style: "mono",
                        cell: (row) => <span title={row.type}>{row.name}</span>,
                      },
                    ]}
                  />
                </Section>
                <Section title="Used by" note={countText(draws.length, "event")}>
                  <Table
                    rows={draws}
                    columns={[
                      { title: "Event", style: "number dim", cell: (row) => row.event },
                      {
                        title: "Marker",
                        cell: (row) => (
                          <EventLink id={row.event}>
                            {capture.markers.get(row.marker ?? 0)?.name || row.call}
                          </EventLink>
                        ),
                      },
                    ]}
                  />
                </Section>
              </>
            )}
          </Await>
        </aside>
      </div>
    </div>
  );
}

export function ShadersView({ route }: { route: Route }) {
  const { file } = useCapture();
  const shaders = useLoad(() => select<Shader>(file, shadersSql), [file]);
  const digits = route.text("hash")?.toLowerCase() ?? "";
  return (
    <Await data={shaders}>
      {(all) => {
        const current = all.find((shader) => shader.hash.startsWith(digits));
        return (
          <div class="columns">
            <Chooser
              label="Shaders"
              choices={all.map((shader) => ({
                name: shader.pipeline ?? stageName(shader.stage),
                detail: `${shader.stage} ${shader.hash.slice(0, 8)}`,
                keywords: `${shader.hash} ${stageName(shader.stage)}`,
                link: linkTo("shaders", { hash: shader.hash }),
                current: shader === current,
              }))}
            />
            {current ? (
              <Details key={current.hash} shader={current} />
            ) : (
              <Empty>This capture has no such shader.</Empty>
            )}
          </div>
        );
      }}
    </Await>
  );
}
