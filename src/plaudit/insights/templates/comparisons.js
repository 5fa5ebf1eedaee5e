// Complaints compared across time, products and stars.

const MAX_COMPARED_TOPICS = 6;
const MAX_RATED_TOPICS = 30;

/** Render the table of the topics whose complaints increased significantly. */
function renderIncreases(selection, { testCount, increases }) {
  if (!testCount) return renderNote("There are too few dated reviews to tell.");
  if (!increases.length) return renderNote("Nothing has clearly become worse.");
  const renderCell = (subset) => {
    const filterLabels = [...selection.filterLabels, subset.period.map(formatDate).join(" to ")];
    const link = renderLink(formatPercent(subset.value), { ...subset, filterLabels });
    return [link, renderCaption(` ${formatRatio(subset)}`), renderBadge(subset.isSmall)];
  };
  const getCells = ({ topic, windowDays, baseline, recent }) => [
    topic.label,
    renderCell(baseline),
    createElement("b", renderCell(recent)),
    [`${windowDays} days`, renderCaption(` to ${formatDate(recent.period[1])}`)],
  ];
  return renderTable(["Topic", "Before", "Lately", "Lately means"], increases, getCells);
}

/** Render a heat map of complaints by product and topic, marking significant excesses. */
function renderProducts(selection) {
  const countReviews = (groups) => sumValues([...groups].map(([, reviews]) => reviews.length));
  const ranked = rankProducts(selection.reviews);
  const total = countReviews(ranked);
  const topAspects = selection.rankTopics(COMPLAINT, "aspect").slice(0, MAX_COMPARED_TOPICS);
  const columns = [ANY, ...topAspects].map((topic) => {
    const groups = groupByProduct(selection.getReviews(topic));
    return { topic, groups, count: countReviews(groups) };
  });
  const testable = ranked.filter(([, reviews]) => reviews.length >= parameters.min_total);
  const renderHeatCell = (subset, topicCount) => {
    const others = estimateProportion(topicCount - subset.count, total - subset.total);
    const testCount = columns.length * testable.length;
    const isHigher = !subset.isSmall && isSignificant(testIncrease(others, subset), testCount);
    const excess = subset.isSmall || !others.total ? 0 : subset.low / others.value - 1;
    const style = `background: rgb(181 64 47 / ${0.3 * Math.min(1, Math.max(0, excess))})`;
    const link = renderLink(formatPercent(subset.value), subset, subset.isSmall);
    return createElement("div.heat", { style }, isHigher && "▲ ", link);
  };
  const renderMean = (mean) =>
    mean.reviews.length ? renderLink(mean.value.toFixed(2), mean, mean.isSmall) : "–";
  const getCells = ([product, productReviews]) => {
    const filterLabels = [...new Set([...selection.filterLabels, productNames[product]])];
    return [
      [productNames[product], renderBadge(productReviews.length < parameters.min_total)],
      renderLink(formatCount(productReviews.length), { reviews: productReviews, filterLabels }),
      ...(stars ? [renderMean({ ...averageStars(productReviews), filterLabels })] : []),
      ...columns.map(({ topic, groups, count }) => {
        const reviews = groups.get(product) ?? [];
        const proportion = estimateProportion(reviews.length, productReviews.length);
        return renderHeatCell({ ...proportion, reviews, topic, filterLabels }, count);
      }),
    ];
  };
  const headings = ["Product", "Reviews", ...(stars ? ["Stars"] : []), "Any complaint"];
  headings.push(...topAspects.map(({ label }) => label));
  if (ranked.length <= PAGE_SIZE) return renderTable(headings, ranked, getCells);
  return renderSearch("Find a product", (matchesQuery) => {
    const matches = ranked.filter(([product]) => matchesQuery(productNames[product]));
    return renderTable(headings, matches, getCells);
  });
}

/** Render the mean stars of all reviews, then of the reviews with each complaint, lowest first. */
function renderStars(selection) {
  const maxStars = stars.some((rating) => rating > 5) ? 10 : 5;
  const means = selection
    .rankTopics(COMPLAINT, "aspect", "phrase", "unnamed")
    .slice(0, MAX_RATED_TOPICS)
    .map((topic) => ({ topic, ...averageStars(selection.getReviews(topic)) }))
    .filter(({ reviews }) => reviews.length)
    .sort((a, b) => a.isSmall - b.isSmall || a.value - b.value);
  if (!means.length) return renderNote("None of these reviews has both stars and a complaint.");
  const getCells = ({ topic, reviews, value, margin, isSmall }) => {
    const subset = { reviews, topic, filterLabels: selection.filterLabels };
    const [low, high] = [Math.max(0, value - margin), Math.min(maxStars, value + margin)];
    const marginCaption = reviews.length > 1 && renderCaption(` ± ${margin.toFixed(2)}`);
    return [
      [topic?.label ?? "All reviews", renderBadge(isSmall)],
      createElement(topic ? "div.polarity-1" : "div", renderBar({ value, low, high }, maxStars)),
      [renderLink(value.toFixed(2), subset), marginCaption],
      renderLink(formatCount(reviews.length), subset),
    ];
  };
  const rows = [averageStars(selection.reviews), ...means];
  return renderTable(["Complaint", "", "Stars", "Reviews"], rows, getCells, 1 + PAGE_SIZE);
}
