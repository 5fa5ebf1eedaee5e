// Quotes, and the dialog that lists the reviews that a number counts.

const MAX_CONTEXT_LENGTH = 110;
const MAX_EXPANDED_LENGTH = 600;
const lang = document.documentElement.dataset.language === "zh" ? "zh-Hans" : "en";
const dialog = $("#reader");
const embeddedReviews = new Map();
for (const line of (await readPayload("texts")).split("\n").slice(0, -1)) {
  const [review, id, text, rows] = JSON.parse(line);
  const mentions = rows.map(
    ([topic, polarity, start, end, sentenceStart, sentenceEnd, clarity]) => {
      return { topic, polarity, start, end, sentenceStart, sentenceEnd, clarity };
    },
  );
  embeddedReviews.set(review, { review, id, text, mentions });
}

/** Return the embedded entries of `reviews` with their mentions of `topic`, the clearest first. */
function findEntries({ reviews, topic, polarity = COMPLAINT }) {
  const isRelevant = (mention) =>
    !topic || (mention.polarity === polarity && (topic === ANY || mention.topic === topic.index));
  const getClarity = (entry) => (topic ? (entry.mentions[0]?.clarity ?? 0) : 0);
  return reviews
    .flatMap((review) => embeddedReviews.get(review) ?? [])
    .map((entry) => ({ ...entry, mentions: entry.mentions.filter(isRelevant) }))
    .sort((a, b) => getClarity(b) - getClarity(a));
}

/** Return a function that slices `text` by code points, which is what offsets count. */
function createSlicer(text) {
  const codePoints = [...text];
  return (start, end) => codePoints.slice(start, end).join("");
}

/** Render the sentence of an entry's first mention, truncating long context at a word boundary. */
function renderQuote({ text, mentions: [{ start, end, sentenceStart, sentenceEnd }] }) {
  const sliceText = createSlicer(text);
  const from = Math.max(sentenceStart, start - MAX_CONTEXT_LENGTH);
  const to = Math.min(sentenceEnd, end + MAX_CONTEXT_LENGTH);
  let [before, after] = [sliceText(from, start), sliceText(end, to)];
  if (from > sentenceStart) before = before.replace(/^(\S{0,15}\s)?/, "…");
  if (to < sentenceEnd) after = after.replace(/(\s\S{0,15})?$/, "…");
  const highlight = end > start && createElement("mark", sliceText(start, end));
  return createElement("blockquote", { lang }, before, highlight, after);
}

/** Render the `count` clearest distinct quotes from the reviews of `subset`. */
function renderQuotes(subset, count) {
  const candidates = findEntries(subset).slice(0, 5 * count);
  const pairs = candidates
    .map(renderQuote)
    .map((quote) => [quote.textContent.toLowerCase(), quote]);
  return [...new Map(pairs).values()].slice(0, count);
}

/** Render a whole text, highlighting each mention's words, or its sentence if it has none. */
function renderHighlightedText({ text, mentions }) {
  const sliceText = createSlicer(text);
  const spans = mentions.map(({ polarity, start, end, sentenceStart, sentenceEnd }) =>
    end > start
      ? [start, end, `mark.polarity-${polarity}`]
      : [sentenceStart, sentenceEnd, `span.sentence.polarity-${polarity}`],
  );
  const children = [];
  let offset = 0;
  for (const [start, end, selector] of spans.sort((a, b) => a[0] - b[0])) {
    if (start < offset) continue;
    children.push(sliceText(offset, start), createElement(selector, sliceText(start, end)));
    offset = end;
  }
  return createElement("p", { lang }, children, sliceText(offset));
}

/** Render a review with its metadata. A long one is collapsed to its quote about `topic`. */
function renderReview(entry, topic) {
  const metadata = [
    stars?.[entry.review] != null && `${stars[entry.review]} ★`,
    days?.[entry.review] != null && formatDate(days[entry.review]),
    productNames[products?.[entry.review]],
    `id ${entry.id}`,
  ];
  let body = renderHighlightedText(entry);
  if (topic && entry.mentions.length && entry.text.length > MAX_EXPANDED_LENGTH)
    body = [renderQuote(entry), renderDetails("details", "Whole review", body)];
  return createElement("article", renderCaption(metadata.filter(Boolean).join(" · ")), body);
}

const renderDetails = (selector, summary, body) =>
  createElement(selector, createElement("summary", summary), body);

/** Open the dialog on `subset.reviews`. With a `total`, the subset is also a proportion. */
function openReviews(subset) {
  const { reviews, topic, polarity = COMPLAINT, filterLabels, total } = subset;
  let title = topic ? POLARITY_STYLES[polarity].name : "Reviews";
  if (topic && topic !== ANY) title += `: ${topic.label}`;
  let count = formatReviewCount(reviews.length);
  if (total) count += ` of ${formatCount(total)}: ${formatEstimate(subset)}`;
  const entries = findEntries(subset);
  const renderEntries = (visible) => visible.map((entry) => renderReview(entry, topic));
  const renderMatches = (matchesQuery) => {
    const matches = entries.filter((entry) => matchesQuery(entry.text));
    return matches.length ? paginate(matches, 20, renderEntries) : renderNote("No text to show.");
  };
  const missing = reviews.filter((review) => !embeddedReviews.has(review));
  const listRows = (visible) => renderNote(visible.map((review) => rowNumbers[review]).join(", "));
  const missingSummary =
    `This page holds the texts of ${formatCount(entries.length)}. ` +
    `The other ${formatCount(missing.length)} are these rows of the results:`;
  const rowList = paginate(missing, 500, listRows);
  const badge = total && renderBadge(subset.isSmall);
  setChildren(
    $("#reader .body"),
    createElement("p.count", [count, ...filterLabels].join(" · "), badge),
    topic?.terms.length && renderNote(`Terms: ${topic.terms.join(", ")}`),
    missing.length && renderDetails("details.missing", missingSummary, rowList),
    renderSearch("Search these texts", renderMatches),
  );
  $("#reader-title").textContent = title;
  dialog.className = `polarity-${polarity}`;
  dialog.showModal();
  dialog.scrollTop = 0;
}

/** Render `label` as a button that opens the reviews of `subset`. */
function renderLink(label, subset, isSmall = false) {
  let title = `Read ${formatReviewCount(subset.reviews.length)}`;
  if (isSmall) title += " (a small sample)";
  const selector = isSmall ? "button.number.small" : "button.number";
  return createElement(selector, { title, onclick: () => openReviews(subset) }, label);
}

// A click on the backdrop closes the dialog.
dialog.onclick = ({ target, clientX }) => {
  const { left, right } = dialog.getBoundingClientRect();
  if (target === dialog && (clientX < left || clientX > right)) dialog.close();
};
