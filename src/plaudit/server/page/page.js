// User input and server responses are inserted only as text nodes.
const $ = (id) => document.getElementById(id);
const STATUS_MESSAGES = {
  empty: "The text is blank.",
  unsupported_language: "The model does not support this text's language.",
};

function createElement(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function createMark(text, polarity = "") {
  return Object.assign(createElement("mark", text), { className: polarity, title: polarity });
}

function formatPercent(fraction) {
  return fraction === undefined ? "" : `${Math.round(100 * fraction)}%`;
}

function highlightSpans({ text, aspects, opinions = [] }) {
  const codePoints = Array.from(text); // offsets count code points, and a string's indices do not
  const marked = document.createDocumentFragment();
  let offset = 0;
  for (const { start, end, polarity, phrase } of [...aspects, ...opinions].sort((a, b) => a.start - b.start)) {
    if (start < offset) continue; // spans can overlap; the tables have them all
    const mark = createMark(codePoints.slice(start, end).join(""), polarity);
    mark.classList.toggle("phrase", phrase !== undefined);
    marked.append(codePoints.slice(offset, start).join(""), mark);
    offset = end;
  }
  marked.append(codePoints.slice(offset).join(""));
  return marked;
}

function createRow(firstCells, { polarity, confidence }) {
  const cells = [...firstCells, polarity ? createMark(polarity, polarity) : "", formatPercent(confidence)];
  return createElement("tr", ...cells.map((cell) => createElement("td", cell)));
}

function showModel({ name, task, registered_as, version }) {
  $("model").textContent = `Model: ${name}${version ? `, version ${version} of ${registered_as}` : ""}`;
  $("question-field").hidden = task !== "qa";
}

function showResponse(response) {
  const [result] = response.results;
  showModel(response.model);
  if (result.status !== "ok") throw new Error(result.error ?? STATUS_MESSAGES[result.status]);
  $("overall").replaceChildren();
  if (result.polarity) {
    $("overall").append("Overall: ", createMark(result.polarity, result.polarity), ` ${formatPercent(result.confidence)}`);
  }
  $("marked").replaceChildren(highlightSpans(result));
  $("rows").replaceChildren();
  for (const aspect of result.aspects) $("rows").append(createRow([aspect.term], aspect));
  const opinions = result.opinions ?? [];
  $("opinions").hidden = !opinions.length;
  $("category").hidden = !opinions[0]?.category;
  $("opinion-rows").replaceChildren();
  for (const opinion of opinions) {
    const cells = [opinion.phrase, opinion.target ?? createElement("small", "implicit")];
    $("opinion-rows").append(createRow(opinion.category ? [...cells, opinion.category] : cells, opinion));
  }
  $("table").hidden = !result.aspects.length;
  const isTextLevel = ["document", "qa"].includes(response.model.task);
  $("note").textContent = result.not_mentioned?.length
    ? `Not mentioned: ${result.not_mentioned.join(", ")}`
    : result.aspects.length || opinions.length || isTextLevel ? "" : "No aspect was found.";
  $("json").textContent = JSON.stringify(response, null, 2);
  $("result").hidden = false;
}

async function requestJson(path, options) {
  const token = $("token").value.trim().replace(/[^!-~]/g, "?"); // headers must be ASCII
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token}` };
  if (!token) delete headers.Authorization;
  const response = await fetch(path, { headers, ...options }).catch(() => {
    throw new Error("The server does not respond.");
  });
  if (response.status === 401) {
    $("token-field").hidden = false;
    $("token").focus();
    throw new Error(token ? "That is not this server's token." : "This server needs its token.");
  }
  const content = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(content.detail ?? `The server returned HTTP ${response.status}.`);
  return content;
}

function showError(error) {
  $("result").hidden = true;
  $("message").textContent = error.message;
}

$("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  $("send").disabled = true;
  $("message").textContent = "";
  const row = { text: $("text").value, question: $("question").value || undefined };
  const body = JSON.stringify({ texts: [row], aspects: $("aspects").value.split(/[,，]/) });
  await requestJson("analyze", { method: "POST", body }).then(showResponse).catch(showError);
  $("send").disabled = false;
});

$("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("send").click();
});

requestJson("health").then(({ model }) => {
  if (model) showModel(model);
  else $("token-field").hidden = false;
}, showError);
