// The view's side of MCP Apps: JSON-RPC with the host, over postMessage. picket has already drawn the result.
export {};

/**
 * @typedef {object} HostContext
 * @property {"light" | "dark"} [theme]
 * @property {{variables?: Record<string, string | undefined>}} [styles]
 *
 * @typedef {object} ToolResult
 * @property {{text?: string}[]} [content]
 * @property {{"picket/chart"?: string}} [_meta]
 *
 * @typedef {object} Message
 * @property {string | number} [id]
 * @property {string} [method]
 * @property {HostContext & ToolResult} [params]
 * @property {{hostContext?: HostContext}} [result]
 */

const greetingID = "greeting";
const root = document.documentElement;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @param {object} message */
const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

/** @param {HostContext} context What has changed. */
function follow({ theme, styles }) {
  if (theme) root.dataset.theme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) {
    if (name.startsWith("--")) root.style.setProperty(name, value ?? null);
  }
}

/** @param {string} text */
function showText(text) {
  const paragraph = document.createElement("p");
  paragraph.className = "prose";
  paragraph.textContent = text;
  main.replaceChildren(paragraph);
}

/** @param {ToolResult} result */
function show({ content, _meta }) {
  const chart = _meta?.["picket/chart"];
  if (chart === undefined) {
    showText((content ?? []).map((part) => part.text ?? "").join("\n"));
    return;
  }

  main.innerHTML = chart; // html/template escaped the log's text, and the content policy would run no script in it.
  dispatchEvent(new Event("resize")); // Tables and ticks fit themselves.
}

/** The host sets the width, and follows the height. */
function reportHeight() {
  const height = Math.ceil(main.getBoundingClientRect().height);
  send({ method: "ui/notifications/size-changed", params: { height } });
}

/** @param {Message} message */
function receive({ id, method, params = {}, result }) {
  switch (method) {
    case undefined:
      if (id !== greetingID || !result) return;
      follow(result.hostContext ?? {});
      send({ method: "ui/notifications/initialized" });
      return new ResizeObserver(reportHeight).observe(main);
    case "ui/notifications/host-context-changed":
      return follow(params);
    case "ui/notifications/tool-result":
      return show(params);
    case "ui/notifications/tool-cancelled":
      return showText("The call was cancelled.");
    case "ping":
    case "ui/resource-teardown":
      return send({ id, result: {} });
    default:
      if (id !== undefined) send({ id, error: { code: -32601, message: "Method not found" } });
  }
}

addEventListener("message", ({ source, data }) => {
  if (source === parent && data?.jsonrpc === "2.0") receive(data);
});

send({
  id: greetingID,
  method: "ui/initialize",
  params: {
    protocolVersion: "2026-01-26",
    appInfo: { name: "picket", version: "1" },
    appCapabilities: { availableDisplayModes: ["inline"] },
  },
});
