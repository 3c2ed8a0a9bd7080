// The findings of `frameproof check`.

import { useCapture } from "../data/capture";
import { loadChecks, type Fault } from "../data/checks";
import { useLoad } from "../data/load";
import { debugLink, threadText } from "../debug/trace";
import { CodeText } from "../debug/values";
import { EventLink, ResourceLink } from "../parts/links";
import { Await, Empty, Some, Table } from "../parts/panels";
import { adjust, useRoute } from "../route";

function Faults({ faults }: { faults: Fault[] }) {
  return (
    <Table
      rows={faults}
      columns={[
        { title: "Event", style: "number", cell: (row) => <EventLink id={row.event} /> },
        {
          title: "Earlier",
          style: "number",
          cell: (row) => row.earlier_event && <EventLink id={row.earlier_event} />,
        },
        {
          title: "Certainty",
          cell: (row) => (
            <span class={row.certain ? "badge differs" : "badge gap"}>
              {row.certain ? "certain" : "possible"}
            </span>
          ),
        },
        { title: "Kind", cell: (row) => row.kind },
        {
          title: "Resource",
          cell: ({ event, resource, resource_name }) =>
            resource !== null && resource_name !== null ? (
              <ResourceLink id={resource} at={event} />
            ) : (
              resource
            ),
        },
        { title: "Times", style: "number", cell: (row) => row.count },
        {
          title: "Why",
          style: "wrap",
          cell: (row) => [
            row.message,
            row.thread && (
              <p>
                <a href={debugLink(row, row, { instruction: row.instruction })}>
                  {threadText(row)}
                </a>{" "}
                <CodeText code={row} />
              </p>
            ),
          ],
        },
      ]}
    />
  );
}

export function Checks() {
  const { file } = useCapture();
  const runs = useRoute().number("run");
  const loaded = useLoad(() => loadChecks(file, runs), [file, runs]);
  return (
    <Await data={loaded}>
      {({ certain, possible, draws_checked_in_part, run, findings }) => (
        <>
          {findings.length === 0 ? <Empty>No finding.</Empty> : <Faults faults={findings} />}
          {certain + possible > findings.length && (
            <Empty>{certain + possible - findings.length} more are not shown.</Empty>
          )}
          {!run && draws_checked_in_part > 0 && (
            <Empty>Draws and dispatches checked only in part: {draws_checked_in_part}.</Empty>
          )}
          <Empty>
            {run ? (
              `Draws and dispatches run on the CPU: ${run.draws}.`
            ) : (
              <button onClick={() => adjust({ run: 1 })}>Run the shaders on the CPU too</button>
            )}
          </Empty>
          <Some items={run?.left_out ?? []} count={3}>
            {({ event, reason }) => (
              <Empty>
                Not run to its end: <EventLink id={event}>{reason}</EventLink>.
              </Empty>
            )}
          </Some>
        </>
      )}
    </Await>
  );
}
