"use strict";
const filters = document.getElementById("filters");
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

const statuses = new Map();
for (const label of filters.querySelectorAll("label")) {
    statuses.set(label.className, make("input", {type: "checkbox", checked: true}));
    label.prepend(statuses.get(label.className));
}
const search = make("input", {type: "search", placeholder: "Filter by name, rule or reason"});
search.setAttribute("aria-label", search.placeholder);
const onlyUnexpected = make("input", {type: "checkbox", id: "only-unexpected"});
const shown = make("output", {className: "quiet"});
filters.prepend(search);
filters.append(make("label", {className: "quiet"}), shown);
shown.previousSibling.append(onlyUnexpected, "only unexpected");

// A tile searches for "^suite." so that "semaphore." does not also find the sharing cases.
const cases = Array.from(document.querySelectorAll("#cases > details"), node => ({
    node,
    text: [`^${node.id}.`, ...Array.from(node.querySelectorAll(".reason, dd code"), n => n.textContent)]
        .join(" ").toLowerCase(),
}));

function applyFilters() {
    const words = search.value.toLowerCase().split(/\s+/);
    let count = 0;
    for (const {node, text} of cases) {
        node.hidden = !statuses.get(node.dataset.status).checked ||
            (onlyUnexpected.checked && !node.classList.contains("unexpected")) ||
            !words.every(word => text.includes(word));
        count += !node.hidden;
    }
    shown.value = `${count} of ${cases.length}`;
}

filters.addEventListener("input", applyFilters);
for (const tile of document.querySelectorAll(".tile")) {
    tile.addEventListener("click", () => {
        search.value = tile.value;
        applyFilters();
        filters.previousElementSibling.scrollIntoView();
    });
}
applyFilters();
document.getElementById(location.hash.slice(1))?.setAttribute("open", "");
