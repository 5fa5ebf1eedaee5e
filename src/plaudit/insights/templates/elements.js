// DOM builders and formatters. Text enters the page only as text nodes, never as markup.

const $ = (selector) => document.querySelector(selector);
const MS_PER_DAY = 86_400_000;
const PAGE_SIZE = 10;

/** Create an element from "tag.class", an optional plain object of properties, and children. */
function createElement(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes);
  setChildren(node, children);
  return node;
}

/** Replace the children of `node`. Nested arrays are flattened, and falsy values skipped. */
function setChildren(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

/** Decode the Base64 and gzip payload that page.py embedded under `name`. */
async function readPayload(name) {
  const binary = atob($(`#packed-${name}`).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}

const formatCount = (count) => count.toLocaleString("en");
const formatReviewCount = (count) => `${formatCount(count)} review${count === 1 ? "" : "s"}`;
const formatPercent = (fraction) => `${(100 * fraction).toFixed(1)}%`;
const formatInterval = ({ low, high }) => `${(100 * low).toFixed(1)}–${formatPercent(high)}`;
const formatEstimate = (estimate) =>
  `${formatPercent(estimate.value)} (${formatInterval(estimate)})`;
const formatRatio = ({ count, total }) => `${formatCount(count)} of ${formatCount(total)}`;
const formatDate = (day) => new Date(day * MS_PER_DAY).toISOString().slice(0, 10);
const renderBadge = (isSmall) => isSmall && createElement("span.badge", "small sample");
const renderNote = (...children) => createElement("p.note", children);
const renderCaption = (text) => createElement("small", text);

/** Render a bar with its confidence interval, on a scale from 0 to `max`. */
function renderBar({ value, low, high }, max) {
  const renderSpan = (selector, from, to) => {
    const style = `left: ${(100 * from) / max}%; width: ${(100 * (to - from)) / max}%`;
    return createElement(selector, { style });
  };
  const interval = renderSpan("span.range", low, high);
  return createElement("div.bar", renderSpan("span.value", 0, value), interval);
}

/** Pass the first `pageSize` of `items` to `renderItems`, with a button that shows more. */
function paginate(items, pageSize, renderItems) {
  const container = createElement("div");
  const showItems = (count) => {
    const onclick = () => showItems(count + 2 * pageSize);
    const label = `Show more (${formatCount(items.length - count)} left)`;
    const button = items.length > count && createElement("button.more", { onclick }, label);
    setChildren(container, renderItems(items.slice(0, count)), button);
  };
  showItems(pageSize);
  return container;
}

/** Render a paginated table. `getCells` returns an item's cells, its row heading first. */
function renderTable(headings, items, getCells, pageSize = PAGE_SIZE) {
  const renderRow = ([heading, ...values]) => {
    const cells = values.map((value) => createElement("td", value));
    return createElement("tr", createElement("th", { scope: "row" }, heading), cells);
  };
  const headingCells = headings.map((heading) => createElement("th", heading));
  const head = createElement("thead", createElement("tr", headingCells));
  return paginate(items, pageSize, (visible) => {
    const body = createElement("tbody", visible.map(getCells).map(renderRow));
    return createElement("div.scroll", createElement("table", head, body));
  });
}

/** Render a search box, above what `renderMatches` returns for a predicate on texts. */
function renderSearch(placeholder, renderMatches) {
  const results = createElement("div");
  const input = createElement("input", { type: "search", placeholder, ariaLabel: placeholder });
  input.oninput = () => {
    const query = input.value.trim().toLowerCase();
    const matchesQuery = (text) => !query || text.toLowerCase().includes(query);
    setChildren(results, renderMatches(matchesQuery));
  };
  input.oninput();
  return [input, results];
}
