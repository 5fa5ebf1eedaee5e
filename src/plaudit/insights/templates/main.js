// The filter form, and the rendering of the page under its filters.

const MAX_PRODUCT_OPTIONS = 5_000;
const form = $("#filters");
const roundStars = (review) => stars[review] && Math.round(stars[review]);

/** Return the Selection of the reviews that pass the form's filters. */
function applyFilters() {
  const { product, stars: rating, from, to } = form.elements;
  const [productIndex, starCount] = [Number(product.value), Number(rating.value)];
  const [firstDay, lastDay] = [from.valueAsNumber / MS_PER_DAY, to.valueAsNumber / MS_PER_DAY];
  const filters = [
    product.value && [productNames[productIndex], (review) => products[review] === productIndex],
    rating.value && [`${starCount} ★`, (review) => roundStars(review) === starCount],
    from.value && [`from ${from.value}`, (review) => days[review] && days[review] >= firstDay],
    to.value && [`to ${to.value}`, (review) => days[review] && days[review] <= lastDay],
  ].filter(Boolean);
  const reviews = allReviews.filter((review) => filters.every(([, passes]) => passes(review)));
  const filterLabels = filters.map(([label]) => label);
  return new Selection(reviews, filterLabels);
}

/** Render every section that the data supports, and the links to them. */
function renderPage() {
  const selection = applyFilters();
  const trend = days && selection.findIncreases();
  const sections = {
    complaints: renderTopAspects(selection, COMPLAINT),
    praise: renderTopAspects(selection, PRAISE),
    unnamed: renderUnnamed(selection),
    worse: days && renderIncreases(selection, trend),
    trends: days && renderTrends(selection, trend.increases),
    products: productNames.length > 1 && renderProducts(selection),
    stars: stars && renderStars(selection),
    topics: topics.some(({ type }) => type === "aspect") && renderTopics(selection),
  };
  setChildren($("#totals"), renderTotals(selection));
  for (const [id, content] of Object.entries(sections)) {
    $(`#${id}`).hidden = !content;
    setChildren($(`#${id} .body`), content);
  }
  const increaseCount = trend?.increases.length;
  const badge = increaseCount && createElement("span.badge", formatCount(increaseCount));
  const links = [...document.querySelectorAll("[data-link]:not([hidden])")].map(({ id, dataset }) =>
    createElement("a", { href: `#${id}` }, dataset.link, id === "worse" && badge),
  );
  setChildren($("nav"), links);
  $("#filters [type=reset]").hidden = !selection.filterLabels.length;
}

/** Show the menu `name`, with an option for each [value, reviews] pair of `groups`. */
function showMenu(name, groups, getLabel) {
  for (const [value, reviews] of groups)
    form.elements[name].add(
      new Option(`${getLabel(value)} (${formatCount(reviews.length)})`, value),
    );
  $(`#${name}-filter`).hidden = form.hidden = false;
}

if (productNames.length > 1) {
  const groups = rankProducts(allReviews).slice(0, MAX_PRODUCT_OPTIONS);
  showMenu("product", groups, (product) => productNames[product]);
}
if (stars) {
  const groups = [...groupReviews(allReviews, roundStars)].sort((a, b) => a[0] - b[0]);
  showMenu("stars", groups, (rating) => `${rating} ★`);
}
if (days) {
  const [min, max] = new Selection(allReviews, []).getDateRange().map(formatDate);
  for (const name of ["from", "to"]) {
    Object.assign(form.elements[name], { min, max });
    $(`#${name}-filter`).hidden = form.hidden = false;
  }
}
form.onchange = renderPage;
form.onreset = () => setTimeout(renderPage); // the fields are cleared after this event
form.onsubmit = (event) => event.preventDefault();
renderPage();
$("#waiting").remove();
