#!/usr/bin/env bash
# The HTML page, as a browser shows it.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/lib.sh"
needs chromium

exits 1 handoff report "$fixture" --html page.html
{
    cat page.html
    echo "<script>$(cat "$source_dir/tests/report/page.js")</script>"
} >probed.html
# The browser's sandbox does not start for root or in most containers.
HOME=$scratch chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
    --host-resolver-rules='MAP * ~NOTFOUND' --window-size=1000,500 --virtual-time-budget=10000 \
    --dump-dom "file://$scratch/probed.html" >shown.html 2>browser.log
equal "$(sed -n 's|.*<title>\(.*\)</title>.*|\1|p' shown.html | head -n 1)" 'every check passed'
