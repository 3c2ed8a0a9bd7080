// The resources, and the history of one.
import { select } from "../data/api";
import { useCapture, type Copy, type Resource } from "../data/capture";
import { useLoad } from "../data/load";
import { copyTitle, findingOf, isImage, markerPath, partText, resourceName } from "../data/lookup";
import { extentText, sizeText } from "../data/text";
import { Thumbnail } from "../image/thumbnail";
import { Chooser } from "../parts/chooser";
import { copyLink, CopyLink, EventLink } from "../parts/links";
import { Await, Empty, GapNotices, Section, Table, VerdictBadge } from "../parts/panels";
import { linkTo, type Route } from "../route";

interface Use {
  event: number;
  call: string;
  marker: number | null;
  action: string;
  detail: string;
}

const historySql = (resource: number) => `
  SELECT event, call, marker, action, detail FROM (
    SELECT event, iif(writes, 'write', 'read') AS action, replace(kind, '_', ' ') AS detail
    FROM uses WHERE resource = ${resource} UNION
    SELECT event, iif(writes, 'may write', 'may read'), replace(kind, '_', ' ')
    FROM possible_uses WHERE resource = ${resource} UNION
    SELECT event, 'barrier', coalesce(state_before || ' → ' || state_after, replace(kind, '_', ' '))
    FROM barriers WHERE resource = ${resource})
  JOIN events ON id = event ORDER BY event`;

function Details({ resource }: { resource: Resource }) {
  const capture = useCapture();
  const history = useLoad(
    () => select<Use>(capture.file, historySql(resource.id)),
    [capture, resource],
  );
  const copies = capture.copiesOfResource.get(resource.id) ?? [];
  const format = resource.dimension === "buffer" ? [] : [resource.format];
  const picture = (copy: Copy) =>
    isImage(copy) && (
      <a href={copyLink(copy)} aria-label="Show the image">
        <Thumbnail copy={copy} />
      </a>
    );
  return (
    <div class="pane">
      <header class="heading">
        <h1>
          <span class="dim">{resource.id}</span> {resourceName(capture, resource.id)}
        </h1>
        <span class="dim">
          {[
            resource.dimension,
            extentText(resource),
            ...format,
            `${resource.memory.replace("_", " ")} memory`,
          ].join(" · ")}
        </span>
      </header>
      <GapNotices gaps={capture.gaps.filter((gap) => gap.resource === resource.id)} />
      <div class="scroller page">
        <Section title="Contents">
          {copies.length === 0 ? (
            <Empty>The capture holds none of its bytes.</Empty>
          ) : (
            <Table
              rows={copies}
              columns={[
                { title: "Event", style: "number", cell: (copy) => <EventLink id={copy.event} /> },
                { title: "Bytes", cell: (copy) => <CopyLink copy={copy} /> },
                { title: "From", cell: (copy) => copyTitle(capture, copy) },
                { title: "Size", style: "number dim", cell: (copy) => sizeText(copy.size) },
                {
                  title: "",
                  style: "dim",
                  cell: (copy) =>
                    partText(capture, copy) || (copy.start ? `from ${copy.start}` : ""),
                },
                { title: "", cell: picture },
                {
                  title: "",
                  cell: (copy) => <VerdictBadge verdict={findingOf(capture, copy)?.verdict} />,
                },
              ]}
            />
          )}
        </Section>
        <Section title="History">
          <Await data={history}>
            {(uses) => (
              <Table
                rows={uses}
                columns={[
                  { title: "Event", style: "number", cell: (use) => <EventLink id={use.event} /> },
                  { title: "Call", cell: (use) => use.call },
                  {
                    title: "Marker",
                    style: "dim",
                    cell: (use) => markerPath(capture, use.marker).at(-1)?.name,
                  },
                  {
                    title: "Action",
                    cell: (use) => (
                      <span class={use.action === "write" ? "badge changed" : "badge"}>
                        {use.action}
                      </span>
                    ),
                  },
                  { title: "As", style: "dim wrap", cell: (use) => use.detail },
                ]}
              />
            )}
          </Await>
        </Section>
      </div>
    </div>
  );
}

export function ResourcesView({ route }: { route: Route }) {
  const capture = useCapture();
  const all = [...capture.resources.values()];
  const current = capture.resources.get(route.number("resource") ?? all[0]?.id ?? 0);
  return (
    <div class="columns">
      <Chooser
        label="Resources"
        choices={all.map((resource) => ({
          name: resourceName(capture, resource.id),
          detail: extentText(resource),
          keywords: `${resource.id} ${resource.format} ${resource.dimension} ${resource.memory} ${resource.width}x${resource.height}`,
          link: linkTo("resources", { resource: resource.id }),
          current: resource === current,
        }))}
      />
      {current ? (
        <Details key={current.id} resource={current} />
      ) : (
        <Empty>This capture has no such resource.</Empty>
      )}
    </div>
  );
}
