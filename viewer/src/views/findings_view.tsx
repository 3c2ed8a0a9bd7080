// What the checks find, what a replay got differently, the gaps, and where the capture came from.
import { useCapture } from "../data/capture";
import {
  findingText,
  ranOnText,
  verdictNames,
  type Finding,
  type LeftOut,
  type Report,
  type Verdict,
} from "../data/report";
import { countText } from "../data/text";
import { copyLink, EventLink, ResourceLink } from "../parts/links";
import { Empty, Facts, Failure, Section, Table, VerdictBadge } from "../parts/panels";
import { linkTo } from "../route";
import { Checks } from "./checks";

function LeftOutWrites({ title, writes }: { title: string; writes?: LeftOut[] }) {
  if (!writes?.length) return null;
  return (
    <Table
      rows={writes}
      columns={[
        { title: "Event", style: "number", cell: (row) => <EventLink id={row.event} /> },
        { title, cell: (row) => row.call },
        {
          title: "Resource",
          cell: (row) => row.resource && <ResourceLink id={row.resource} at={row.event} />,
        },
        { title: "Why", style: "dim wrap", cell: (row) => row.reason },
      ]}
    />
  );
}

function Replay({ report }: { report: Report }) {
  const capture = useCapture();
  const findings = report.checkpoints.filter((finding) => finding.verdict !== "identical");
  const copyOf = (finding: Finding) =>
    capture.checkpointsOfEvent.get(finding.event)?.find((each) => each.id === finding.checkpoint);
  const link = (finding: Finding) => {
    const copy = copyOf(finding);
    const { x, y, sample } = finding.judge?.worst?.at ?? finding.first ?? {};
    return copy && copyLink(copy, { x, y, sample });
  };
  const debugLink = (finding: Finding) => {
    const copy = copyOf(finding);
    const { event, thread, at } = finding.judge?.worst ?? {};
    if (!copy || !thread) return null;
    const { resource, mip, plane } = copy;
    const target =
      thread.stage === "ps" ? { resource, mip, plane, slice: copy.slice + (at?.z ?? 0) } : {};
    return (
      <a
        href={linkTo("debug", { event, ...thread, ...target })}
        title="Step through the thread that writes it"
      >
        debug
      </a>
    );
  };
  return (
    <>
      <div class="tallies">
        {(Object.keys(verdictNames) as Verdict[])
          .filter((verdict) => verdict in report)
          .map((verdict) => (
            <span class={report[verdict] ? verdict : "dim"}>
              <b>{report[verdict] ?? 0}</b> {verdictNames[verdict]}
            </span>
          ))}
        {Boolean(report.unchanged) && (
          <span class="dim">
            <b>{report.unchanged}</b> merely equal what was there before
          </span>
        )}
      </div>
      {report.captured_on && report.replayed_on && (
        <Facts
          rows={[
            ["Captured on", ranOnText(report.captured_on)],
            ["Replayed on", ranOnText(report.replayed_on)],
          ]}
        />
      )}
      {report.rules && (
        <Facts
          rows={report.rules.map(({ rule, events }) => [
            "Edited by",
            [<code>{rule}</code>, ` (${countText(events, "event")})`],
          ])}
        />
      )}{" "}
      {report.problems?.map((problem) => (
        <Failure message={problem} />
      ))}
      {findings.length > 0 && (
        <Table
          rows={findings}
          columns={[
            { title: "Event", style: "number", cell: (row) => <EventLink id={row.event} /> },
            { title: "Bytes", cell: (row) => <a href={link(row)}>checkpoint {row.checkpoint}</a> },
            { title: "Resource", cell: (row) => <ResourceLink id={row.resource} at={row.event} /> },
            { title: "Verdict", cell: (row) => <VerdictBadge verdict={row.verdict} /> },
            { title: "Detail", style: "dim wrap", cell: findingText },
            { title: "", cell: debugLink },
          ]}
        />
      )}
      <LeftOutWrites title="Not compared" writes={report.uncompared} />
      <LeftOutWrites title="Cannot be compared" writes={report.incomparable} />
    </>
  );
}

export function FindingsView() {
  const { report, gaps, meta, path } = useCapture();
  return (
    <div class="scroller page">
      <Section title="Checks" note="as frameproof check">
        <Checks />
      </Section>
      <Section title="Replay" note={report?.file}>
        {report ? (
          <Replay report={report} />
        ) : (
          <Empty>
            To see here how a replay compares, save the output of{" "}
            <code>frameproof verify FILE --json</code> and pass it to{" "}
            <code>frameproof view FILE --report</code>.
          </Empty>
        )}
      </Section>
      <Section title="Gaps" note="what was not captured">
        {gaps.length === 0 ? (
          <Empty>None.</Empty>
        ) : (
          <Table
            rows={gaps}
            columns={[
              {
                title: "Event",
                style: "number",
                cell: (gap) => gap.event && <EventLink id={gap.event} />,
              },
              { title: "Kind", cell: (gap) => <span class="badge gap">{gap.kind}</span> },
              {
                title: "Resource",
                cell: (gap) => gap.resource && <ResourceLink id={gap.resource} at={gap.event} />,
              },
              { title: "Reason", style: "wrap", cell: (gap) => gap.reason },
            ]}
          />
        )}
      </Section>
      <Section title="Capture" note={path}>
        <Facts rows={[...meta]} />
      </Section>
    </div>
  );
}
