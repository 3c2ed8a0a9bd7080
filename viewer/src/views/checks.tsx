// The findings of `frameproof check`.

import { useCapture } from "../data/capture";
import { loadChecks, type Fault } from "../data/checks";
import { useLoad } from "../data/load";
import { EventLink, ResourceLink } from "../parts/links";
import { Await, Empty, Table } from "../parts/panels";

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
        { title: "Why", style: "wrap", cell: (row) => row.message },
      ]}
    />
  );
}

export function Checks() {
  const { file } = useCapture();
  const loaded = useLoad(() => loadChecks(file), [file]);
  return (
    <Await data={loaded}>
      {({ certain, possible, draws_checked_in_part, findings }) => (
        <>
          {findings.length === 0 ? <Empty>No finding.</Empty> : <Faults faults={findings} />}
          {certain + possible > findings.length && (
            <Empty>{certain + possible - findings.length} more are not shown.</Empty>
          )}
          {draws_checked_in_part > 0 && (
            <Empty>Draws and dispatches checked only in part: {draws_checked_in_part}.</Empty>
          )}
        </>
      )}
    </Await>
  );
}
