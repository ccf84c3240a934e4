"""Opens pages of `tune --report` in a browser: browse.py PAGE...

Fails if one is laid out badly, asks for anything, or has markup that clfold does not write.
Prints the text of each, with a line for each chart as a screen reader is told of it.
"""

import sys
from pathlib import Path

from browser import Browser

VIEWS = ((1280, "light"), (480, "dark"), (320, "light"), (700, "dark", "print"))
TAGS = """html head meta title style body main section footer h1 h2 h3 h4 p div span a i strong
bdi code pre dl dt dd ul li table thead tbody tr th td meter details summary figure figcaption
svg g text line rect circle""".split()
ATTRIBUTES = """lang charset http-equiv name content id class style role tabindex scope href value
aria-label aria-hidden x y dx x1 x2 y1 y2 cx cy r width height""".split()
LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text(encoding="utf-8")
EVERY = "[...document.querySelectorAll('*')]"


def find_faults(browser, path):
    url = browser.open(path)
    tags = browser.evaluate(f"{EVERY}.map(each => each.localName)")
    names = browser.evaluate(f"{EVERY}.flatMap(each => each.getAttributeNames())")
    yield from (f"it has <{tag}>" for tag in set(tags) - set(TAGS))
    yield from (f"it has the attribute {name}" for name in set(names) - set(ATTRIBUTES))
    if not browser.evaluate("[...document.links].every(a => document.querySelector(a.hash))"):
        yield "a link leads nowhere"

    for view in VIEWS:
        browser.show(*view)
        yield from (f"at {view}: {fault}" for fault in browser.evaluate(LAYOUT_FAULTS))

    requests = [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]
    if requests != [url]:
        yield f"it asks for {requests}"
    yield from (f"the browser says: {event['entry']}" for event in browser.seen("Log.entryAdded"))

    script = "Object.assign(document.createElement('script'), {text: 'window.ran = true'})"
    if browser.evaluate(f"document.head.append({script}); window.ran"):
        yield "its policy lets a script run"


def show(browser):
    browser.show(*VIEWS[0])
    root = browser.call("DOM.getDocument")["root"]["nodeId"]
    for chart in browser.call("DOM.querySelectorAll", nodeId=root, selector="svg")["nodeIds"]:
        tree = browser.call("Accessibility.getPartialAXTree", nodeId=chart, fetchRelatives=False)
        print("{role[value]}: {name[value]}".format(**tree["nodes"][0]))
    browser.evaluate("document.querySelectorAll('svg').forEach(chart => chart.remove())")
    print(*filter(None, browser.evaluate("document.body.innerText").splitlines()), sep="\n")


sys.stdout.reconfigure(encoding="utf-8")
faults = []
with Browser() as browser:
    for path in sys.argv[1:]:
        print("==", path)
        faults += [f"{path}: {fault}" for fault in find_faults(browser, path)]
        show(browser)
sys.exit("\n".join(faults) or None)
