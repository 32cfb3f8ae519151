"use strict";
const filters = document.getElementById("filters");
const list = document.getElementById("cases");
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

const statuses = new Map();
for (const label of filters.querySelectorAll("label")) {
    const box = make("input", {type: "checkbox", checked: true});
    statuses.set(label.className, {box, count: label.firstChild});
    label.prepend(box);
}
const search = make("input", {type: "search", placeholder: "Filter by name, glob, rule or reason"});
search.setAttribute("aria-label", search.placeholder);
const onlyUnexpected = make("input", {type: "checkbox", id: "only-unexpected"});
const shown = make("output", {className: "quiet"});
filters.prepend(search);
filters.append(make("label", {className: "quiet"}), shown);
shown.previousSibling.append(onlyUnexpected, "only unexpected");
const nothing = make("p", {id: "nothing", textContent: "No case matches these filters. "});
nothing.append(make("button", {textContent: "Clear the filters"}));
list.before(nothing);

const cases = Array.from(list.children, node => ({
    node,
    name: node.id.split("/")[0],
    text: [node.id, ...Array.from(node.querySelectorAll(".reason, dd code"), n => n.textContent)]
        .join(" ").toLowerCase(),
}));

// A glob covers the whole name, as on the command line; one that then fits no case may match a part.
function globTest(glob) {
    const source = glob.replace(/\[!?\w[\w-]*\]|\*+|[^\w]/g, part =>
        part[0] === "*" ? ".*" : part === "?" ? "." :
        part.length > 1 ? part.replace("!", "^") : `\\${part}`);
    try {
        const whole = new RegExp(`^${source}$`);
        const pattern = cases.some(({name}) => whole.test(name)) ? whole : new RegExp(source);
        return ({name}) => pattern.test(name);
    } catch {
        return () => false;
    }
}

function wordTest(word) {
    if (word.length > 1 && word[0] === "!") {
        const test = wordTest(word.slice(1));
        return entry => !test(entry);
    }
    const fitsName = /[*?[]/.test(word) ? globTest(word) : () => false;
    return entry => entry.text.includes(word) || fitsName(entry);
}

function applyFilters() {
    const words = search.value.toLowerCase().split(/\s+/);
    const tests = words.map(word => wordTest(word.replace(/^(["'])(.*)\1$/, "$2")));
    const counts = new Map();
    let total = 0;
    for (const entry of cases) {
        const {node} = entry, {status} = node.dataset;
        const found = (!onlyUnexpected.checked || node.classList.contains("unexpected")) &&
            tests.every(test => test(entry));
        counts.set(status, (counts.get(status) ?? 0) + found);
        node.hidden = !found || !statuses.get(status).box.checked;
        total += !node.hidden;
    }
    for (const [status, {count}] of statuses)
        count.textContent = counts.get(status);
    shown.value = `${total} of ${cases.length}`;
    nothing.hidden = total > 0;
}

function showOnly(words) {
    search.value = words;
    onlyUnexpected.checked = false;
    for (const {box} of statuses.values())
        box.checked = true;
    applyFilters();
}

// The filters stay at the top of the window, so the first matches may lie above it.
const heading = filters.previousElementSibling;
filters.addEventListener("input", () => {
    applyFilters();
    if (heading.getBoundingClientRect().top < 0)
        heading.scrollIntoView();
});

nothing.lastChild.addEventListener("click", () => {
    showOnly("");
    search.focus();
});

for (const tile of document.querySelectorAll(".tile")) {
    tile.addEventListener("click", () => {
        showOnly(tile.value);
        heading.scrollIntoView();
        const first = cases.find(({node}) => !node.hidden);
        (first?.node.firstChild ?? search).focus({preventScroll: true});
    });
}

function followHash() {
    const node = document.getElementById(location.hash.slice(1).replace(/%2f/i, "/"));
    if (!node?.matches("details"))
        return;
    if (node.hidden)
        showOnly("");
    for (let fold = node; fold; fold = fold.parentElement.closest("details"))
        fold.open = true;
    node.style.scrollMarginTop = `${filters.offsetHeight}px`;
    node.scrollIntoView();
    node.firstChild.focus({preventScroll: true});
}

addEventListener("hashchange", followHash);
// A link to the hash that the page already has raises no event.
addEventListener("click", ({target}) => {
    if (target.closest("a")?.hash === location.hash)
        followHash();
});
addEventListener("focusin", ({target}) => {
    if (target.matches(".rerun"))
        getSelection().selectAllChildren(target);
});

applyFilters();
followHash();
