// A chat client in small: the protocol's own client and bridge, and a frame for the view.

// @ts-expect-error The test installs it.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
// @ts-expect-error The test installs it.
import { AppBridge, PostMessageTransport, getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";

const host = { name: "test-host", version: "1" };
const asked = new URLSearchParams(location.search);

/**
 * Calls a tool, and shows its view.
 * @param {string} name
 * @param {object} input
 */
async function show(name, input) {
  const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } };
  const client = new Client(host, { capabilities: { extensions } });
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location.href)));

  /** @type {{tools: {name: string}[]}} */
  const { tools } = await client.listTools();
  const { contents } = await client.readResource({ uri: getToolUiResourceUri(tools.find((t) => t.name === name)) });
  const result = await client.callTool({ name, arguments: input });

  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.style.cssText = "display: block; width: 100%; height: 0; border: 0";

  const bridge = new AppBridge(null, host, {}, { hostContext: { theme: "dark" } });
  bridge.onsizechange = (/** @type {{height: number}} */ size) => (frame.style.height = `${size.height}px`);
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));

  frame.srcdoc = contents[0].text;
  Object.assign(window, { bridge });
}

const tool = asked.get("tool");
if (tool) show(tool, JSON.parse(asked.get("input") ?? "{}"));
