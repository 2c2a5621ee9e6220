"""The report and the blind page in a real browser, and the tally of votes."""

import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from compare_helpers import flat, measures, save, video
from helpers import SANITIZED, rejected, run
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import Select, WebDriverWait

GREYS = {"=dark <script>": 40, "mid & 灰": 120, "</td>bright": 200}


@pytest.fixture
def key():
    """Runs a blind comparison of three greys, and gives its key."""
    for index, code in enumerate(GREYS.values()):
        save(f"c{index}", flat([code] * 3))
    labels = " ".join(f"--label {shlex.quote(label)}" for label in GREYS)
    run(f"compare c0.#.png c1.#.png c2.#.png {labels} --reference 1 --blind -o out")
    return json.loads(next(Path("out").glob("blind-key-*.json")).read_text())


def vote(key, ballot, order):
    codes = {label: code for code, label in key["clips"].items()}
    ranking = [codes[list(GREYS)[index]] for index in order]
    text = json.dumps({"test": key["test"], "ballot": ballot, "ranking": ranking}, indent=1)
    Path(f"vote-{ballot}.json").write_text(text)
    return text


def wilson(share, count):
    """The roots of its defining equation."""
    pull = 1.959964**2 / count
    return sorted(np.roots([1 + pull, -2 * share - pull, share**2]))


def test_the_blind_clips_carry_no_label_and_the_key_is_true(key):
    page = Path("out/blind.html").read_text()
    assert not any(word in page for word in ("dark ", "灰", "bright<", "c0.", "blind-key"))
    for code, label in key["clips"].items():
        assert np.abs(video(f"out/blind/{code}.mp4")[0] - GREYS[label]).max() < 3
    assert not any("rank" in name for name in measures("out"))


def test_the_tally_gives_mean_ranks_and_wilson_s_intervals(key):
    orders = [(2, 0, 1)] * 6 + [(2, 1, 0)] * 3 + [(0, 2, 1)]
    for ballot, order in enumerate(orders):
        text = vote(key, ballot, order)
    Path("vote-9 (1).json").write_text(text.replace("\n", "\r\n"), "utf-16")
    run("compare c0.#.png c1.#.png --blind -o out")  # a later test leaves the key
    result = run("tally out .")
    assert "counts once" in result.stderr and "| 1 | &lt;/td&gt;bright | 1.10 |" in result.stdout
    found = measures("out/tally")
    for row, clip in zip(found["tables/ranking"], (2, 0, 1), strict=True):
        mean = 1 + np.mean([order.index(clip) for order in orders])
        assert (row["clip"], row["voters"]) == (list(GREYS)[clip], 10)
        expected = [mean, *(1 + 2 * np.array(wilson((mean - 1) / 2, 10)))]
        assert [row["mean_rank"], row["low"], row["high"]] == pytest.approx(expected)
    pairs = found["tables/pairs"]
    assert [(pair["preferred_percent"], pair["clear"]) for pair in pairs] == [
        (90, "yes"), (100, "yes"), (70, "no"),
    ]  # fmt: skip
    assert [pairs[2]["low"], pairs[2]["high"]] == pytest.approx([39.68, 89.22], abs=0.01)


def test_clips_that_tie_share_a_rank(key):
    vote(key, 1, (0, 1, 2))
    vote(key, 2, (1, 0, 2))
    run("tally out vote-1.json vote-2.json -o ranked")
    assert [row["rank"] for row in measures("ranked")["tables/ranking"]] == [1, 1, 3]


def test_bad_votes_are_named(key):
    rejected("tally out", "holds no vote")
    good = json.loads(vote(key, 1, (0, 1, 2)))
    rejected("tally out vote-1.json -o out", "would replace")
    for change, fragment in [
        ({"ranking": ["A", "B"]}, "has 2 clips, but the test has 3"),
        ({"ranking": ["A", "B", "B"]}, "has 'B' here"),
        ({"ranking": ["A", "B", "D"]}, "has 'D' here"),
        ({"ranking": good["ranking"][::-1]}, "different rankings"),
        ({"ranking": "ABC"}, "not a vote"),
        ({"test": "0123"}, "another test"),
    ]:
        Path("bad.json").write_text(json.dumps(good | change))
        rejected("tally out vote-1.json bad.json", "bad.json", fragment)
    rejected("tally out bad.json", "not from a test in out")


@pytest.mark.skipif(SANITIZED, reason="the pages are the same")
def test_both_pages_work_alone_in_a_browser_and_a_saved_vote_counts(key):
    Path("alone").mkdir()
    options = webdriver.ChromeOptions()
    for flag in ("--headless=new", "--no-sandbox", "--disable-background-networking"):
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(Path.cwd())})
    with webdriver.Chrome(
        service=Service(shutil.which("chromedriver")), options=options
    ) as browser:
        wait = WebDriverWait(browser, 30, poll_frequency=0.05)

        def open_page(name):
            browser.get(Path(shutil.copy(f"out/{name}", "alone")).resolve().as_uri())
            ready = "return [...document.querySelectorAll('video')].every(v => v.videoWidth)"
            wait.until(lambda _: browser.execute_script(ready))

        open_page("report.html")
        widths = browser.execute_script("return [...document.images].map(i => i.naturalWidth)")
        assert len(widths) >= 10 and all(widths)
        assert not browser.find_elements("tag name", "script")
        cells = browser.execute_script(
            "return [...document.querySelectorAll('td')].map(c => c.textContent)"
        )
        assert set(GREYS) <= set(cells)
        assert browser.find_element("id", "command").text == measures("out")["command"]

        open_page("blind.html")
        save_button = browser.find_element("id", "save")
        for ranks in ((1, 1, 2), (3, 1, 2)):
            for card in browser.find_elements("tag name", "figure"):
                clip = list(GREYS).index(key["clips"][card.get_attribute("data-code")])
                Select(card.find_element("tag name", "select")).select_by_index(ranks[clip])
            assert save_button.is_enabled() == (3 in ranks)
        save_button.click()
        wait.until(lambda _: any(path.stat().st_size for path in Path().glob("vote-*.json")))
        assert not save_button.is_enabled() and not browser.get_log("browser")
    run("tally out .")
    ranked = [row["clip"] for row in measures("out/tally")["tables/ranking"]]
    assert ranked == [list(GREYS)[clip] for clip in (1, 2, 0)]
