// Statistics over arrays of review indices. statistics.py computes the same for the workbook.

const [COMPLAINT, PRAISE] = [1, 2];
const counts = JSON.parse(await readPayload("counts"));
const { parameters, topics, days, stars, products, productNames } = counts;
const [ANY, UNNAMED] = topics;

function decodeDeltas(deltas) {
  let sum = 0;
  return deltas.map((delta) => (sum += delta));
}

/** Call `getValue` with both polarities, and return its results keyed by polarity. */
const mapPolarities = (getValue) => ({
  [COMPLAINT]: getValue(COMPLAINT),
  [PRAISE]: getValue(PRAISE),
});
const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);

const rowNumbers = decodeDeltas(counts.rowDeltas);
const allReviews = [...rowNumbers.keys()];
topics.forEach((topic, index) => {
  topic.index = index;
  topic.label = topic.type === "phrase" ? `“${topic.name}”` : topic.name;
  topic.reviews = mapPolarities((polarity) => decodeDeltas(topic.reviewDeltas[polarity]));
});

const logFactorials = [0];
for (let n = 1; n <= allReviews.length; n++) logFactorials.push(logFactorials[n - 1] + Math.log(n));

/** Return a Map from each key that `getKey` gives, except null, to its reviews. */
function groupReviews(reviews, getKey) {
  const groups = new Map();
  for (const review of reviews) {
    const key = getKey(review);
    if (key !== null) (groups.get(key) ?? groups.set(key, []).get(key)).push(review);
  }
  return groups;
}

const groupByProduct = (reviews) => groupReviews(reviews, (review) => products[review]);
/** Return [product, reviews] pairs, the most reviewed product first. */
const rankProducts = (reviews) =>
  [...groupByProduct(reviews)].sort((a, b) => b[1].length - a[1].length);

/** Return the proportion `count` of `total`, with its Wilson score interval. */
function estimateProportion(count, total) {
  const value = count / Math.max(total, 1);
  const zSquared = parameters.z_score ** 2;
  const center = count + zSquared / 2;
  const margin = parameters.z_score * Math.sqrt(count * (1 - value) + zSquared / 4);
  const low = Math.max(center - margin, 0) / (total + zSquared);
  const high = (center + margin) / (total + zSquared);
  const isSmall = count < parameters.min_count || total < parameters.min_total;
  return { count, total, value, low, high, isSmall };
}

/** Return those of `candidates` that have stars, with their mean and its margin of error. */
function averageStars(candidates) {
  const reviews = candidates.filter((review) => stars[review] !== null);
  const value = sumValues(reviews.map((review) => stars[review])) / reviews.length;
  const squares = sumValues(reviews.map((review) => (stars[review] - value) ** 2));
  const margin = parameters.z_score * Math.sqrt(squares / (reviews.length - 1) / reviews.length);
  return { reviews, value, margin: margin || 0, isSmall: reviews.length < parameters.min_total };
}

/** Return the log p-value of a one-sided Fisher's exact test, or 0 for a slight increase. */
function testIncrease(baseline, recent) {
  if (!recent.count || recent.value < parameters.min_increase_ratio * baseline.value) return 0;
  const logChoose = (n, k) => logFactorials[n] - logFactorials[k] - logFactorials[n - k];
  const combinedCount = baseline.count + recent.count;
  const logPmf = (count) =>
    logChoose(recent.total, count) +
    logChoose(baseline.total, combinedCount - count) -
    logChoose(recent.total + baseline.total, combinedCount);
  let sum = 0;
  for (let count = recent.count; count <= Math.min(combinedCount, recent.total); count++)
    sum += Math.exp(logPmf(count) - logPmf(recent.count));
  return logPmf(recent.count) + Math.log(sum);
}

/** Test a log p-value, with the Bonferroni correction for `testCount` tests. */
const isSignificant = (logP, testCount) =>
  logP < Math.log(parameters.significance_level / testCount);

/** The reviews that pass the filters, which `filterLabels` describe. */
class Selection {
  constructor(reviews, filterLabels) {
    Object.assign(this, { reviews, filterLabels });
    const mask = new Uint8Array(allReviews.length);
    for (const review of reviews) mask[review] = 1;
    this.reviewsByTopic = topics.map((topic) =>
      mapPolarities((polarity) => topic.reviews[polarity].filter((review) => mask[review])),
    );
  }

  /** Return the selected reviews that mention `topic` with `polarity`. */
  getReviews(topic, polarity = COMPLAINT) {
    return this.reviewsByTopic[topic.index][polarity];
  }

  /** Return those reviews as a proportion of the selection, in the form `openReviews` takes. */
  getProportion(topic, polarity = COMPLAINT) {
    const reviews = this.getReviews(topic, polarity);
    const proportion = estimateProportion(reviews.length, this.reviews.length);
    return { ...proportion, reviews, topic, polarity, filterLabels: this.filterLabels };
  }

  /** List the topics of `topicTypes` that are mentioned with `polarity`, most often first. */
  rankTopics(polarity, ...topicTypes) {
    const countReviews = (topic) => this.getReviews(topic, polarity).length;
    return topics
      .filter((topic) => topicTypes.includes(topic.type) && countReviews(topic))
      .sort((a, b) => countReviews(b) - countReviews(a));
  }

  /** Return the first and the last day, or an empty array if no review has a date. */
  getDateRange() {
    const dated = this.reviews.map((review) => days[review]).filter((day) => day !== null);
    if (!dated.length) return [];
    return [dated.reduce((a, b) => Math.min(a, b)), dated.reduce((a, b) => Math.max(a, b))];
  }

  /** Test the complaints of the last week, month, quarter and year against the four before. */
  findIncreases() {
    const [, lastDay] = this.getDateRange();
    const filterByPeriod = (reviews, [from, to]) =>
      reviews.filter((review) => days[review] >= from && days[review] <= to);
    const tests = [];
    for (const windowDays of parameters.window_days) {
      const periods = [
        [lastDay - windowDays * (1 + parameters.baseline_window_count) + 1, lastDay - windowDays],
        [lastDay - windowDays + 1, lastDay],
      ];
      const totals = periods.map((period) => filterByPeriod(this.reviews, period).length);
      if (Math.min(...totals) < parameters.min_total) continue;
      for (const topic of this.rankTopics(COMPLAINT, "aspect", "phrase", "unnamed")) {
        const [baseline, recent] = periods.map((period, index) => {
          const reviews = filterByPeriod(this.getReviews(topic), period);
          return { ...estimateProportion(reviews.length, totals[index]), reviews, topic, period };
        });
        if (baseline.count + recent.count >= parameters.min_count)
          tests.push({ topic, windowDays, baseline, recent, logP: testIncrease(baseline, recent) });
      }
    }
    const getChange = ({ baseline, recent }) => recent.value - baseline.value;
    const increases = tests
      .filter((test) => isSignificant(test.logP, tests.length))
      .sort((a, b) => a.logP - b.logP)
      .filter((test, _, sorted) => test === sorted.find((other) => other.topic === test.topic))
      .sort((a, b) => getChange(b) - getChange(a));
    return { testCount: tests.length, increases };
  }
}
