// The totals, and topics ranked by their review counts.

/** Render the tiles for the review count, the complaints, the praise and the mean stars. */
function renderTotals(selection) {
  const { reviews, filterLabels } = selection;
  const renderTile = (selector, label, subset, caption) => {
    const link = renderLink(label, subset);
    return createElement(selector, link, renderCaption(caption), renderBadge(subset.isSmall));
  };
  const renderPolarityTile = (polarity, caption) => {
    const subset = selection.getProportion(ANY, polarity);
    return renderTile(`div.polarity-${polarity}`, formatPercent(subset.value), subset, caption);
  };
  const mean = stars && { ...averageStars(reviews), filterLabels };
  const caption = filterLabels.length ? `of ${formatReviewCount(allReviews.length)}` : "reviews";
  return [
    renderTile("div", formatCount(reviews.length), selection, caption),
    renderPolarityTile(COMPLAINT, "complain about something"),
    renderPolarityTile(PRAISE, "praise something"),
    mean?.reviews.length && renderTile("div", mean.value.toFixed(2), mean, "stars on average"),
  ];
}

/** Render each of the `ranked` topics with a bar. The first few get `quoteCount` quotes. */
function renderRanking(selection, ranked, polarity, quoteCount) {
  const max = selection.getProportion(ranked[0], polarity).high;
  const renderItem = (topic, rank) => {
    const subset = selection.getProportion(topic, polarity);
    const heading = createElement(
      "div.line",
      createElement("h3", { title: topic.terms.join(", ") }, topic.label),
      renderBadge(subset.isSmall),
      renderLink(formatReviewCount(subset.count), subset),
      renderCaption(formatEstimate(subset)),
    );
    const quotes = renderQuotes(subset, rank < PAGE_SIZE / 2 ? quoteCount : 1);
    return createElement("li", heading, renderBar(subset, max), quotes);
  };
  const selector = `ol.ranking.polarity-${polarity}`;
  return paginate(ranked, PAGE_SIZE, (visible) => createElement(selector, visible.map(renderItem)));
}

/** Render the aspects with the most complaints, or the most praise. */
function renderTopAspects(selection, polarity) {
  const ranked = selection.rankTopics(polarity, "aspect");
  if (ranked.length) return renderRanking(selection, ranked, polarity, 2);
  const noun = polarity === COMPLAINT ? "a complaint" : "praise";
  return renderNote(`None of these reviews has ${noun} that names an aspect.`);
}

/** Render the complaints that name no aspect, beside the phrases that recur in them. */
function renderUnnamed(selection) {
  if (!selection.getReviews(UNNAMED).length) return renderNote("There are none in these reviews.");
  const praise = selection.getProportion(UNNAMED, PRAISE);
  const praiseLink = renderLink(formatReviewCount(praise.count), praise);
  const praiseNote = praise.count && renderNote("Praise that names no aspect: ", praiseLink, ".");
  const quotes = createElement(
    "div",
    renderRanking(selection, [UNNAMED], COMPLAINT, 8),
    praiseNote,
  );
  const phrases = selection.rankTopics(COMPLAINT, "phrase");
  if (!phrases.length) return quotes;
  const subsets = phrases.map((phrase) => selection.getProportion(phrase));
  const headings = ["Words that recur in them", "", "Reviews", "Share"];
  const table = renderTable(headings, subsets, (subset) => [
    [subset.topic.label, renderBadge(subset.isSmall)],
    renderBar(subset, subsets[0].high),
    renderLink(formatCount(subset.count), subset),
    renderCaption(formatInterval(subset)),
  ]);
  return createElement("div.pair", quotes, createElement("div.polarity-1", table));
}

/** Render the searchable table of all aspect topics, with their terms and counts. */
function renderTopics(selection) {
  const countMentions = (topic) =>
    selection.getReviews(topic, COMPLAINT).length + selection.getReviews(topic, PRAISE).length;
  const ranked = topics
    .filter((topic) => topic.type === "aspect" && countMentions(topic))
    .sort((a, b) => countMentions(b) - countMentions(a));
  const renderCount = (subset) => renderLink(formatCount(subset.count), subset, subset.isSmall);
  return renderSearch("Find a topic or term", (matchesQuery) => {
    const matches = ranked.filter((topic) => [topic.name, ...topic.terms].some(matchesQuery));
    return renderTable(["Topic", "Complaints", "Praise"], matches, (topic) => [
      [topic.label, createElement("small.terms", { lang }, topic.terms.join(", "))],
      renderCount(selection.getProportion(topic, COMPLAINT)),
      renderCount(selection.getProportion(topic, PRAISE)),
    ]);
  });
}
