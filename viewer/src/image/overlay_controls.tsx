// Chooses an overlay, and explains its colours.
import { Menu } from "../parts/controls";
import { useKeys } from "../parts/keys";
import { adjust } from "../route";
import { legends, overlayNames, type OverlayKind } from "./overlay";

export function OverlayControls({ kinds, kind }: { kinds: OverlayKind[]; kind?: OverlayKind }) {
  useKeys({ o: () => adjust({ overlay: kinds[kind ? kinds.indexOf(kind) + 1 : 0] }) });
  return (
    <>
      <Menu<OverlayKind | undefined>
        label="Overlay"
        value={kind}
        options={[
          [undefined, "None"],
          ...kinds.map((each): [OverlayKind, string] => [each, overlayNames[each]]),
        ]}
        onChange={(overlay) => adjust({ overlay })}
      />
      {kind && (
        <span class="legend" role="group" aria-label="Legend">
          {legends[kind].map(([, name, colour]) => (
            <span>
              <i class="dot" style={{ color: `rgb(${colour.join()})` }} /> {name}
            </span>
          ))}
        </span>
      )}
    </>
  );
}
