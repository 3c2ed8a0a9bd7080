// Goes from a wrong pixel to its constants through the official SDK's client, as an agent would.
// Usage: node find_the_bug.js FRAMEPROOF CAPTURE X Y legacy|auto
import { createRequire } from "node:module";
import process from "node:process";

const fromCache = createRequire(`${process.env.FRAMEPROOF_NPM}/`);
const { Client } = fromCache("@modelcontextprotocol/client");
const { StdioClientTransport } = fromCache("@modelcontextprotocol/client/stdio");

const [command, capture, column, row, mode] = process.argv.slice(2);
const [x, y] = [Number(column), Number(row)];
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command, args: ["mcp", capture] }));

async function ask(name, given = {}) {
  const { content, isError } = await client.callTool({ name, arguments: given });
  if (isError) throw new Error(content[0].text);
  return { ...JSON.parse(content[0].text).untrusted_data, image: content[1] };
}

const isRed = ([red, green, blue]) => red > 1.5 * Math.max(green, blue);

const { tools } = await client.listTools();
const { image } = await ask("image");
const { passes } = await ask("overview");
const colours = passes
  .flatMap((pass) => pass.targets)
  .filter((target) => target.format.startsWith("R16G16B16A16"));
const { draws } = await ask("pixel", { resource: String(colours[0].resource), x, y });
const culprit = draws.find((draw) => draw.kind === "draw" && draw.changed && isRed(draw.after));
const { bindings } = await ask("draw", { event: culprit.event });
const { inputs } = await ask("why", { resource: String(colours[0].resource), x, y, depth: 0 });

// Of the draw's red constants, those that the pixel really rests on.
const suspects = bindings
  .filter((binding) => binding.stage === "vs")
  .flatMap((binding) => (binding.values ?? []).map((member) => ({ binding, member })))
  .filter(({ member }) => member.type.startsWith("float4["))
  .flatMap(({ binding, member }) =>
    Array.from({ length: member.value.length / 4 }, (_, index) => ({
      block: binding.name,
      name: `${member.name}[${index}]`,
      offset: member.offset + 16 * index,
      value: member.value.slice(4 * index, 4 * index + 3),
    })),
  )
  .filter(({ value }) => isRed(value))
  .filter(({ name }) => inputs.some((input) => input.name === `${name}.x`));

const wrongCall = await client.callTool({ name: "draw", arguments: { event: 1 } });
const unknownTool = await client.callTool({ name: "absent" }).catch((error) => error.code);
const version = client.getNegotiatedProtocolVersion();
if (mode === "legacy") await client.ping();
await client.close();

process.stdout.write(
  JSON.stringify({
    version,
    tools: tools.map((tool) => tool.name),
    image,
    markers: culprit.markers,
    suspects,
    errors: [wrongCall.isError, unknownTool],
  }),
);
