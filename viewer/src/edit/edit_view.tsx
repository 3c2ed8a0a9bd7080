// Changes a draw's shaders, constants or state, and shows the frame again beside the original.
import { useState } from "preact/hooks";
import { askJson } from "../data/api";
import { isVulkan, useCapture } from "../data/capture";
import { useIsAllowed, useSession } from "../data/runtime";
import { shadersInOrder, stageName, type Draw } from "../draw/draw";
import { Menu } from "../parts/controls";
import { Failure, Section } from "../parts/panels";
import { AllowRuntime } from "../parts/runtime";
import { go, linkTo, type Route } from "../route";
import { constantsOf, emptyDraft, rulesOf, stateChoices, type Draft } from "./draft";
import { shaderOutline } from "./shader_outline";

// They outlast the view, so that one can go back from the result and try again.
const drafts = new Map<string, Draft>();

interface Part {
  draw: Draw;
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
}

const without = (all: Record<string, string>, key: string) =>
  Object.fromEntries(Object.entries(all).filter(([each]) => each !== key));

function ConstantEdits({ draw, draft, change }: Part) {
  const known = constantsOf(draw);
  if (known.size === 0) return null;
  const set = (name: string, value: string) =>
    change({ constants: { ...draft.constants, [name]: value } });
  return (
    <Section title="Constants" note="a matrix goes row by row">
      {Object.entries(draft.constants).map(([name, value]) => (
        <div class="toolbar" key={name}>
          <label class="field wide">
            <span class="mono">{name}</span>
            <input
              class="mono"
              spellcheck={false}
              value={value}
              onInput={(event) => set(name, event.currentTarget.value)}
            />
          </label>
          <button onClick={() => change({ constants: without(draft.constants, name) })}>
            Undo
          </button>
        </div>
      ))}
      <div class="toolbar">
        <Menu
          label="Change"
          value=""
          options={[
            ["", "a constant…"],
            ...[...known.keys()].map((name): [string, string] => [name, name]),
          ]}
          onChange={(name) =>
            name && set(name, draft.constants[name] ?? known.get(name)?.value ?? "")
          }
        />
      </div>
    </Section>
  );
}

function ShaderEdits({ draw, draft, change }: Part) {
  const capture = useCapture();
  const { file } = capture;
  if (isVulkan(capture))
    return <Section title="Shaders" note="replay --rule replaces one with a file of SPIR-V" />;
  const set = (stage: string, text: string) =>
    change({ shaders: { ...draft.shaders, [stage]: text } });
  const stages = shadersInOrder(draw)
    .map(({ stage }) => stage)
    .filter((stage) => stage !== "lib");
  return (
    <Section
      title="Shaders"
      note="HLSL whose function is main; a capture holds no source, so it starts from the declarations"
    >
      <div class="toolbar">
        {stages.map((stage) =>
          stage in draft.shaders ? (
            <button onClick={() => change({ shaders: without(draft.shaders, stage) })}>
              Keep the {stageName(stage).toLowerCase()} shader
            </button>
          ) : (
            <button onClick={async () => set(stage, await shaderOutline(file, draw, stage))}>
              Replace the {stageName(stage).toLowerCase()} shader
            </button>
          ),
        )}
      </div>
      {Object.entries(draft.shaders).map(([stage, text]) => (
        <textarea
          key={stage}
          class="query source"
          aria-label={`${stageName(stage)} shader`}
          spellcheck={false}
          value={text}
          onInput={(event) => set(stage, event.currentTarget.value)}
        />
      ))}
    </Section>
  );
}

function StateEdits({ draft, change }: Part) {
  return (
    <Section title="State">
      <div class="choices">
        {Object.entries(stateChoices).map(([name, values]) => (
          <Menu
            label={name.replace("_", " ")}
            value={draft.state[name] ?? ""}
            options={[["", "as it is"], ...values.map((each): [string, string] => [each, each])]}
            onChange={(value) =>
              change({
                state: value ? { ...draft.state, [name]: value } : without(draft.state, name),
              })
            }
          />
        ))}
      </div>
    </Section>
  );
}

export function EditView({ route, draw }: { route: Route; draw: Draw }) {
  const { file } = useCapture();
  const { runtime, refresh } = useSession();
  const allowed = useIsAllowed();
  const key = `${file} ${draw.event}`;
  const [draft, setDraft] = useState(() => {
    const old = drafts.get(key) ?? emptyDraft;
    const name = route.text("constant") ?? "";
    const asked = constantsOf(draw).get(name);
    return asked ? { ...old, constants: { [name]: asked.value, ...old.constants } } : old;
  });
  drafts.set(key, draft);
  const [outcome, setOutcome] = useState<{ busy?: boolean; error?: string }>({});
  const part = {
    draw,
    draft,
    change: (changes: Partial<Draft>) => setDraft((old) => ({ ...old, ...changes })),
  };
  const rules = rulesOf(draw, draft);
  const replay = async () => {
    setOutcome({ busy: true });
    try {
      const edited = await askJson<{ file: number }>(
        "edit",
        { file, redo: 1 },
        { body: JSON.stringify(rules) },
      );
      await refresh();
      go(linkTo("compare", { other: edited.file, last: 1 }));
    } catch (error) {
      setOutcome({ error: (error as Error).message });
    }
  };
  const scopes: [Draft["scope"], string][] = [
    ["event", draw.indirect ? "all commands of this call" : `this ${draw.kind}`],
    ["pipeline", "all that use its pipeline"],
    ["pass", "its whole pass"],
  ];
  const wholes: [string, string][] = [
    ["", "as it is"],
    ["skip", "not at all"],
    ["solid", "in solid magenta"],
  ];
  return (
    <div class="editor">
      <div class="toolbar">
        <Menu
          label="For"
          value={draft.scope}
          options={scopes.filter(([scope]) => draw[scope] !== null)}
          onChange={(scope) => part.change({ scope })}
        />
        <Menu
          label="Run it"
          value={draft.whole}
          options={draw.kind === "draw" ? wholes : wholes.slice(0, 2)}
          onChange={(whole) => part.change({ whole })}
        />
        <span class="gap-filler" />
        <button
          class="primary"
          disabled={!allowed || outcome.busy || rules.length === 0}
          title={`Runs the whole frame on ${runtime}`}
          onClick={replay}
        >
          {outcome.busy ? "Replaying…" : "Replay and compare"}
        </button>
      </div>
      <AllowRuntime purpose="see an edit" />
      {outcome.error && <Failure message={outcome.error} />}
      <ConstantEdits {...part} />
      {draw.kind === "draw" && <StateEdits {...part} />}
      <ShaderEdits {...part} />
    </div>
  );
}
