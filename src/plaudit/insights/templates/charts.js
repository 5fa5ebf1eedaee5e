// Trend charts. Plotly interprets markup in labels, so it receives only dates and numbers.

const MAX_PERIODS = 40;
const MAX_TREND_TOPICS = 30;
const POLARITY_STYLES = {
  [COMPLAINT]: { name: "Complaints", color: "#b5402f" },
  [PRAISE]: { name: "Praise", color: "#1d7268" },
};
/** Return a function that rounds a day down to the start of a period of `monthCount` months. */
const floorToMonths = (monthCount) => (day) => {
  const date = new Date(day * MS_PER_DAY);
  const month = date.getUTCMonth() - (date.getUTCMonth() % monthCount);
  return Date.UTC(date.getUTCFullYear(), month) / MS_PER_DAY;
};
const PERIODS = [
  { name: "day", length: 1, getStart: (day) => day },
  { name: "week", length: 7, getStart: (day) => day - ((day + 3) % 7) },
  { name: "month", length: 30, getStart: floorToMonths(1) },
  { name: "quarter", length: 91, getStart: floorToMonths(3) },
  { name: "year", length: 365, getStart: floorToMonths(12) },
];
let plotlyPromise, selectedTrendTopic;

async function loadPlotly() {
  const source = new Blob([await readPayload("plotly")], { type: "text/javascript" });
  const src = URL.createObjectURL(source);
  await new Promise((onload) => document.head.append(createElement("script", { src, onload })));
}

/** Return the points of one topic and polarity, their Plotly traces, and the y range they need. */
function createSeries(selection, topic, polarity, period) {
  const groupByPeriod = (reviews) =>
    groupReviews(reviews, (review) =>
      days[review] === null ? null : period.getStart(days[review]),
    );
  const matches = groupByPeriod(selection.getReviews(topic, polarity));
  const periods = [...groupByPeriod(selection.reviews)].sort((a, b) => a[0] - b[0]);
  const points = periods.map(([day, periodReviews]) => {
    const reviews = matches.get(day) ?? [];
    const label = period.length > 1 ? `${period.name} from ${formatDate(day)}` : formatDate(day);
    const proportion = estimateProportion(reviews.length, periodReviews.length);
    const filterLabels = [...selection.filterLabels, label];
    return { ...proportion, label, reviews, topic, polarity, filterLabels };
  });
  const x = periods.map(([day]) => formatDate(day));
  const y = points.map(({ value }) => value);
  // Small samples set the scale only if they are the majority.
  const reliable = points.filter(({ total }) => total >= parameters.min_total);
  const isSparse = reliable.length * 2 < points.length;
  const maxY = Math.max(...reliable.map(({ high }) => high), ...(isSparse ? y : []));
  const { name, color } = POLARITY_STYLES[polarity];
  const band = {
    x: [...x, ...[...x].reverse()],
    y: [...points.map(({ high }) => high), ...points.map(({ low }) => low).reverse()],
    mode: "none",
    fill: "toself",
    fillcolor: color,
    opacity: 0.12,
    hoverinfo: "skip",
    showlegend: false,
    legendgroup: name,
  };
  const markerColors = points.map(({ isSmall }) => (isSmall ? "#fff" : color));
  const line = {
    x,
    y,
    name,
    legendgroup: name,
    mode: "lines+markers",
    hoverinfo: "text",
    cliponaxis: y.some((value) => value > maxY),
    text: points.map(
      (point) => `${point.label}<br>${formatRatio(point)}: ${formatEstimate(point)}`,
    ),
    line: { color, width: 2 },
    marker: { size: 8, color: markerColors, line: { color, width: 1.5 } },
  };
  return { points, traces: [band, line], maxY };
}

/** Plot the trend of `topic` in the element `chart`. Clicking a point opens its reviews. */
async function plotTrend(chart, selection, topic, period) {
  const polarities = topic.type === "phrase" ? [COMPLAINT] : [COMPLAINT, PRAISE];
  const series = polarities.map((polarity) => createSeries(selection, topic, polarity, period));
  const range = [0, Math.min(1, 1.1 * Math.max(0.01, ...series.map(({ maxY }) => maxY)))];
  const gridColors = { gridcolor: "#e9edf2", zerolinecolor: "#c3cad6" };
  const layout = {
    margin: { l: 48, r: 12, t: 28, b: 40 },
    dragmode: false,
    hovermode: "closest",
    font: { family: getComputedStyle(document.body).fontFamily, color: "#5b6472" },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    xaxis: { type: "date", showgrid: false, ticklabelstandoff: 8, fixedrange: true },
    yaxis: { tickformat: ".1~%", range, fixedrange: true, ...gridColors },
  };
  await (plotlyPromise ??= loadPlotly());
  if (!chart.isConnected) return;
  const traces = series.flatMap(({ traces }) => traces);
  await Plotly.newPlot(chart, traces, layout, { displayModeBar: false, responsive: true });
  chart.on("plotly_click", ({ points: [{ curveNumber, pointIndex }] }) =>
    openReviews(series[Math.floor(curveNumber / 2)].points[pointIndex]),
  );
}

/** Render the trend chart, with menus for its topic and its period. */
function renderTrends(selection, increases) {
  if ($("#trends .chart")) window.Plotly?.purge($("#trends .chart"));
  const [firstDay, lastDay] = selection.getDateRange();
  if (!lastDay) return renderNote("None of these reviews has a date.");
  const pointCount = Math.max(6, selection.reviews.length / parameters.min_total);
  const minLength = (lastDay - firstDay) / Math.min(MAX_PERIODS, pointCount);
  const defaultPeriod = PERIODS.find(({ length }) => length >= minLength) ?? PERIODS.at(-1);
  const ranked = selection.rankTopics(COMPLAINT, "aspect").slice(0, MAX_TREND_TOPICS);
  const choices = [...new Set([...increases.map(({ topic }) => topic), ...ranked, UNNAMED, ANY])];
  const ariaLabel = "Complaints and praise over time";
  const chart = createElement("div.chart", { role: "img", ariaLabel });
  const renderMenu = (items, selected) => {
    const options = items.map((item) => new Option(item.label ?? item.name));
    const menu = createElement("select", options);
    menu.selectedIndex = Math.max(0, items.indexOf(selected));
    return menu;
  };
  const topicMenu = renderMenu(choices, selectedTrendTopic);
  const periodMenu = renderMenu(PERIODS, defaultPeriod);
  const updatePlot = () =>
    plotTrend(
      chart,
      selection,
      choices[topicMenu.selectedIndex],
      PERIODS[periodMenu.selectedIndex],
    );
  periodMenu.onchange = updatePlot;
  topicMenu.onchange = () => {
    selectedTrendTopic = choices[topicMenu.selectedIndex];
    updatePlot();
  };
  updatePlot();
  const topicLabel = createElement("label", "Topic ", topicMenu);
  return [topicLabel, " ", createElement("label", "by ", periodMenu), chart];
}
