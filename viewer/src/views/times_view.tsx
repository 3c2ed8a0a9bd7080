// The passes, draws and dispatches that took the GPU longest.
import { useCapture } from "../data/capture";
import { ranOnText } from "../data/report";
import { timeText, type TimedRow } from "../data/times";
import { EventLink } from "../parts/links";
import { Empty, Section, Table } from "../parts/panels";

function Slowest({ title, rows, frame }: { title: string; rows: TimedRow[]; frame: number }) {
  const markers = [...useCapture().markers.values()];
  const markerOf = (row: TimedRow) =>
    markers.findLast(
      (each) => each.first_event <= row.first_event && row.last_event <= each.last_event,
    );
  return (
    <Section title={title} note={rows.length === 0 && "none was timed"}>
      <Table
        rows={rows.toSorted((a, b) => b.median_us - a.median_us)}
        atOnce={20}
        columns={[
          { title: "Event", style: "number", cell: (row) => <EventLink id={row.first_event} /> },
          { title: "Kind", cell: (row) => row.kind },
          { title: "Marker", style: "dim", cell: (row) => markerOf(row)?.name },
          { title: "Median", style: "number", cell: (row) => timeText(row.median_us) },
          {
            title: "Quartiles",
            style: "number dim",
            cell: (row) => `${timeText(row.q1_us)} – ${timeText(row.q3_us)}`,
          },
          {
            title: "Of the frame",
            style: "number",
            cell: (row) => `${((100 * row.median_us) / (frame || 1)).toFixed(1)}%`,
          },
        ]}
      />
    </Section>
  );
}

export function TimesView() {
  const { times } = useCapture();
  if (!times)
    return (
      <Empty>
        To see times, save them with <code>frameproof time FILE -o RESULT</code> and pass that to{" "}
        <code>frameproof view FILE --times</code>.
      </Empty>
    );
  const frame = times.frame.median_us;
  return (
    <div class="scroller page">
      <header class="heading">
        <h1>{timeText(frame)} on the GPU</h1>
        <span class="dim">{ranOnText(times.replayed_on)}</span>
      </header>
      <Slowest title="Slowest draws and dispatches" rows={times.events} frame={frame} />
      <Slowest title="Slowest passes and other work" rows={times.parts} frame={frame} />
    </div>
  );
}
