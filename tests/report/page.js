// Appended to the page of the sample. Uses it, and leaves the outcome in the title.
addEventListener("load", () => {
    const all = selector => Array.from(document.querySelectorAll(selector));
    const text = selector => document.querySelector(selector).textContent;
    const visible = () => all("details").filter(node => node.offsetHeight > 0).map(node => node.id);
    const failures = [];
    const check = (what, actual, expected) => {
        if (String(actual) !== String(expected))
            failures.push(`${what}: got ${actual}, expected ${expected}`);
    };
    const type = words => {
        all("[type=search]")[0].value = words;
        all("[type=search]")[0].dispatchEvent(new Event("input", {bubbles: true}));
    };
    const pixel = (image, x, y) => {
        const context = document.createElement("canvas").getContext("2d");
        context.drawImage(image, 0, 0);
        return context.getImageData(x, y, 1, 1).data.slice(0, 3);
    };

    check("elements made by a driver", all("hostile").length, 0);
    for (const place of ["header dd", ".log", "ol", "[id='api.program.link'] .reason"])
        check(place, text(place).includes("<hostile a=\"1\" onload='x'> &amp; ]]>"), true);
    check("outside files", all("[href], [src]:not([src^='data:'])").length, 0);
    check("label", text(".notice strong"), "Emulated. ");
    check("order", all("details").findIndex(node => !node.matches(".unexpected")), 4);
    check("tile", text(".tile[value='.vk-cl.image.opaque_fd.'] b"), "✗ 0 of 1 pass");
    check("rule", text("[id$='.image.opaque_fd.one_way'] dl").includes("exporter's storage"), true);

    const [, actual, difference] = all("img");
    check("pictures", all("img").map(image => `${image.naturalWidth}x${image.naturalHeight}`),
          ["6x4", "6x4", "6x4"]);
    check("a wrong pixel", [pixel(actual, 5, 1), pixel(difference, 5, 1)], [0, 0, 0, 255, 96, 96]);
    check("a right pixel", pixel(difference, 4, 1), [0, 0, 0]);

    check("at first", visible().length, 11);
    all(".tile[value='.cl-vk.buffer.dma_buf.']")[0].click();
    check("by cell", visible(), "interop.cl-vk.buffer.dma_buf.one_way");
    all(".tile[value='^semaphore.']")[0].click();
    check("by group", visible(), "semaphore.payload");
    type("cl-svm-16");
    check("by rule", visible(), "svm.migrate.whole");
    type("");
    all("label.pass input")[0].click();
    check("without passes", visible().length, 8);
    all("#only-unexpected")[0].click();
    check("only unexpected", visible().length, 3);

    document.title = failures.join("; ") || "every check passed";
});
