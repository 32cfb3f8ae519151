// Appended to the page of the sample. Uses it, and leaves the outcome in the title.
(() => {
    const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
    const one = selector => document.querySelector(selector);
    const text = selector => one(selector).textContent;
    const visible = () =>
        all("#cases > details").filter(node => node.offsetHeight > 0).map(node => node.id);
    const event = (target, name) =>
        new Promise(resolve => target.addEventListener(name, resolve, {once: true}));
    const failures = [];
    const check = (what, actual, expected) => {
        if (String(actual) !== String(expected))
            failures.push(`${what}: got ${actual}, expected ${expected}`);
    };
    const type = words => {
        one("[type=search]").value = words;
        one("[type=search]").dispatchEvent(new Event("input", {bubbles: true}));
    };
    const pixel = (image, x, y) => {
        const context = document.createElement("canvas").getContext("2d");
        context.drawImage(image, 0, 0);
        return context.getImageData(x, y, 1, 1).data.slice(0, 3);
    };
    const inView = node => {
        const {top, bottom} = node.getBoundingClientRect();
        return top >= one("#filters").getBoundingClientRect().bottom - 1 && bottom <= innerHeight;
    };
    const image = "interop.vk-cl.image.opaque_fd.one_way";

    function checkContent() {
        check("elements made by a driver", all("hostile").length, 0);
        for (const place of ["header dd", ".log", "ol", "[id='api.program.link'] .reason"])
            check(place, text(place).includes("<hostile a=\"1\" onload='x'> &amp; ]]>"), true);
        check("outside files", all("[href]:not([href^='#']), [src]:not([src^='data:'])").length, 0);
        check("links that lead nowhere",
              all("a").filter(link => !document.getElementById(link.hash.slice(1))).length, 0);
        check("label", text(".notice strong"), "Emulated. ");
        check("headline", all(".headline").map(node => node.textContent),
              ["✗ 4 unexpected of 11 results, 2 causes", "3 pass", "2 known failures", "1 warn",
               "1 inconclusive", "2 skipped"]);
        check("first section", text("h2"), "Causes");
        check("causes", [all("#causes > .cause[open]").length, all(".known > .cause").length], [2, 2]);
        check("order", all("#cases > details").findIndex(node => !node.matches(".unexpected")), 4);
        check("tile", text(".tile[value='*.vk-cl.image.opaque_fd.*'] b"), "✗ 0 of 1 pass");
        check("rule", text(`[id='${image}'] dl`).includes("exporter's storage"), true);
    }

    function checkPictures() {
        const [, actual, difference] = all("img");
        check("pictures", all("img").map(shown => `${shown.naturalWidth}x${shown.naturalHeight}`),
              ["6x4", "6x4", "6x4"]);
        check("a wrong pixel", [pixel(actual, 5, 1), pixel(difference, 5, 1)], [0, 0, 0, 255, 96, 96]);
        check("a right pixel", pixel(difference, 4, 1), [0, 0, 0]);
        check("captions", all("figcaption").map(node => node.textContent),
              ["expected: one slice, reduced", "actual: one slice, reduced",
               "difference: red means wrong, 4 of the 24 shown"]);
    }

    function checkFilters() {
        check("at first", visible().length, 11);
        for (const [words, expected] of [
            ["cl-svm-16", "svm.migrate.whole"],
            ["svm.*", ["svm.migrate.whole", "svm.fill"]],
            ["'svm.*' !*.fill", "svm.migrate.whole"],
            ["*.[cv][lk]-vk.*.dma_buf.*", "interop.cl-vk.buffer.dma_buf.one_way"],
        ]) {
            type(words);
            check(words, visible(), expected);
        }
        check("counts", ["pass", "skip"].map(name => text(`label.${name} span`)), [0, 1]);
        check("no message", one("#nothing").offsetHeight, 0);
        type("([unheard*of");
        check("an empty list", [visible().length, one("#nothing").offsetHeight > 0], [0, true]);
        one("#nothing button").click();
        check("cleared", visible().length, 11);

        one("label.pass input").click();
        check("without passes", visible().length, 8);
        one("#only-unexpected").click();
        check("only unexpected", visible().length, 3);
        one(".tile[value='*.vk-cl.buffer.opaque_fd.*']").click();
        check("a tile after filters", visible(), "interop.vk-cl.buffer.opaque_fd.one_way");
        check("focus after a tile", document.activeElement.parentElement.id, visible());
        one(".tile[value='semaphore.*']").click();
        check("by group", visible(), "semaphore.payload");

        type("");
        all("#cases > details").forEach(node => node.open = true);
        scrollTo(0, document.body.scrollHeight);
        type("one_way");
        check("the first match after scrolling", inView(one("#cases > :not([hidden]) > summary")), true);
        all("#cases > details").forEach(node => node.open = false);
    }

    async function checkLinks() {
        const node = document.getElementById(image);
        check("a case's link", node.querySelector("summary a").hash, `#${image}`);
        type("svm");
        location.hash = image;
        await event(window, "hashchange");
        check("a link under a filter", [node.open, inView(node.firstChild)], [true, true]);
        node.open = false;
        one("#causes a[href$='.image.opaque_fd.one_way']").click();
        check("the same link again", node.open, true);

        const rerun = node.querySelector(".rerun");
        rerun.focus();
        rerun.dispatchEvent(new Event("focusin", {bubbles: true})); // a hidden window sends none
        check("the keyboard's way to a command", [rerun.tabIndex, document.activeElement === rerun],
              [0, true]);
        check("what would be copied", String(getSelection()).trim(), rerun.textContent);
    }

    // A window cannot be made this narrow, but a frame can.
    async function checkPhone(source) {
        const frame = Object.assign(document.createElement("iframe"), {width: 390, srcdoc: source});
        document.body.append(frame);
        await event(frame, "load");
        const page = frame.contentDocument, width = page.documentElement.clientWidth;
        const fits = node => node.offsetWidth > 0 && node.getBoundingClientRect().right <= width;
        check("sideways scrolling", page.documentElement.scrollWidth, width);
        check("tiles and row names", all("td .tile, .tile .pair, th[scope=row]", page).map(fits),
              Array(17).fill(true));
        check("empty cells", all("td.empty", page).some(fits), false);
        frame.remove();
    }

    const source = `<!DOCTYPE html>${one("style").outerHTML}${one("main").outerHTML}`;
    addEventListener("load", async () => {
        for (const part of [checkContent, checkPictures, checkFilters, checkLinks, checkPhone]) {
            try {
                await part(source);
            } catch (error) {
                failures.push(`${part.name}: ${error}`);
            }
        }
        document.title = failures.join("; ") || "every check passed";
    });
})();
