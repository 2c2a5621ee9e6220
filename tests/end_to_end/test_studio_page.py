"""Chromium drives the studio's page as an artist would."""

import base64
import io
import math
import shlex
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers import SANITIZED, contents, png, run
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from studio_helpers import SCENE, open_chromium, same, saved, settle, studio, until


class Page:
    def __init__(self, browser, session):
        self.browser, self.session = browser, session

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def catch_up(self):
        """Requests go in turn, so this one returns after every edit has redrawn the panels."""
        script = "const store = await import('./store.js'); arguments[0](await store.send('state'))"
        self.browser.execute_async_script(script)

    def find(self, selector):
        self.catch_up()
        return until(lambda: self.all(selector), 30)[0]

    def click(self, selector):
        self.find(selector).click()

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def control(self, key):
        chain = ActionChains(self.browser, duration=0)
        chain.key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def type(self, selector, text):
        self.click(selector)
        self.control("a")
        self.press(text, Keys.ENTER)

    def drag(self, selector, across, down):
        """From left of the middle, where a wipe's handle is not."""
        chain = ActionChains(self.browser, duration=0)
        chain.move_to_element_with_offset(self.find(selector), -40, 0).click_and_hold()
        chain.move_by_offset(across // 2, down // 2).move_by_offset(across // 2, down // 2)
        chain.release().perform()

    def says(self, selector, words):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        until(lambda: words in self.browser.execute_script(script, selector), 60)

    def picture(self):
        settle(self.browser)
        url = self.browser.execute_script("return document.getElementById('picture').toDataURL()")
        return png(io.BytesIO(base64.b64decode(url.split(",")[1])))[..., :3]

    def tree(self):
        self.catch_up()
        return self.session.call("state")["tree"]


def field(name):
    return f'#inspector [data-id="{name}"]'


@pytest.fixture(scope="module")
def browser():
    browser = open_chromium(1100, 640)
    yield browser
    browser.quit()


@contextmanager
def opened(browser, *arguments, **options):
    with studio(*arguments, **options) as session:
        browser.get(session.url)
        try:
            settle(browser)
            yield Page(browser, session)
        finally:
            browser.get("about:blank")
    # The browser logs each refusal too, but any other entry is a fault of the page's.
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


pytestmark = pytest.mark.skipif(SANITIZED, reason="the server's tests make the same requests")


def test_open_edit_scrub_save_and_render(browser):
    with opened(browser) as page:
        first = page.picture()
        assert first.max() > 100
        page.says("#particles", "particles")
        page.says("#frame-time", " ms")

        page.type(f"{field('layers/main/shade.brightness')} input", "4")
        dimmer = page.picture()
        assert dimmer.sum() < 0.9 * first.sum()
        page.type(f"{field('layers/main/fuel')} input", "2,5")
        page.says(f"{field('layers/main/fuel')} .complaint", "write decimals with a point")
        assert same(page.picture(), dimmer)
        page.type(f"{field('layers/main/fuel')} input", "2.5")
        assert not same(page.picture(), dimmer)
        assert page.find(f"{field('layers/main/fuel')} .complaint").text == ""

        start = page.picture()
        page.drag("#timeline", 40 + page.find("#timeline").size["width"] // 4, 0)
        assert page.find("#frame").get_attribute("value") == "5"
        assert not same(page.picture(), start)
        page.press(Keys.HOME)
        assert same(page.picture(), start)

        page.control("s")
        page.says("#saved", "Saved")
        layer = saved()["layers"]["main"]
        assert (layer["shade"], layer["fuel"]) == ({"brightness": "4"}, "2.5")
        assert Path("scene.yaml").read_text().count("#") == SCENE.count("#")

        page.press("r")
        Select(page.find("#render-format")).select_by_visible_text("PNG stills")
        page.type("#render-frames", "2-3")
        page.says("#render-status", "Wrote")
        page.says("#render-command", "--frames 2-3")
        command = page.find("#render-command").text
    written = contents("renders/scene.*.png")
    Path("renders").rename("from-studio")
    run(shlex.join(shlex.split(command)[1:]))
    assert len(written) == 2 and contents("renders/scene.*.png") == written


def test_playback_and_held_updates(browser):
    with opened(browser) as page:
        page.click("#precalculate")
        settle(browser)
        assert page.session.call("state")["held"] == [[1, 6]]
        # Precalculated frames play in order, and ask for nothing.
        browser.execute_async_script("""
            const { on, view } = await import('./store.js'), plain = fetch;
            Object.assign(window, { frames_: [], asked: 0 });
            on('picture', () => view.playing && frames_.push(view.frame));
            window.fetch = (url, ...rest) => {
              asked += view.playing && url.endsWith('picture');
              return plain(url, ...rest);
            };
            arguments[0]();""")
        Select(page.find("#rate")).select_by_value("12")
        page.click("#play")
        until(lambda: browser.execute_script("return new Set(frames_).size") == 6)
        page.press(Keys.SPACE, Keys.HOME, ".", ".", ",")
        assert browser.execute_script("return asked") == 0
        assert page.find("#frame").get_attribute("value") == "2"

        before = page.picture()
        page.press("l")
        page.type(f"{field('seed')} input", "9")
        page.says("#activity", "Press Update")
        assert same(page.picture(), before) and page.session.call("state")["held"] == []
        page.click("#update")
        page.says("#activity", "Good")
        assert not same(page.picture(), before)


def test_the_camera_views_guides_and_wipe(browser):
    with opened(browser) as page:
        first = page.picture()
        page.press("p")
        page.drag("#picture", 90, 0)  # half a radian, clockwise from above
        eye = [float(x) for x in page.tree()["camera"]["eye"]]
        assert eye == pytest.approx([-3 * math.sin(0.5), -3 * math.cos(0.5), 0.6], abs=0.01)
        split, middle = page.picture(), first.shape[1] // 2
        assert same(split[:, : middle - 1], first[:, : middle - 1]) and not same(split, first)
        page.find("#wipe").send_keys(Keys.END)
        assert same(page.picture(), first)
        page.press("p", Keys.ESCAPE, "+")
        camera = page.tree()["camera"]
        points = ([float(x) for x in camera[key]] for key in ("eye", "look_at"))
        assert math.dist(*points) == pytest.approx(2.7, abs=0.01)
        page.control("z")
        page.control("z")
        assert same(page.picture(), first)

        page.press("5")
        pictures = [page.picture()]
        for key in "xeat":
            page.press(key)
            pictures.append(page.picture())
            assert not same(*pictures[-2:])
        page.press("2")
        page.drag("#picture", 40, 40)
        state = page.session.call("state")
        assert not state["edited"] and state["simulated"] == 1


def test_layers_keyframes_and_names_as_text(browser):
    name = "<img src=x onerror=alert(1)>"
    keyed = "film: {exposure: {keys: {0: 0, 0.5: -1, 2: 1}, ease: linear}}\n"
    with opened(browser, text=keyed + SCENE.replace("  main:", f'  "{name}":')) as page:
        page.says("#outliner", name)
        page.type('[aria-label="Exposure key 2"]', "-3")
        page.type("#frame", "4")
        settle(browser)
        page.click(f"{field('film.exposure')} .key")
        keys = {"0": "0", "0.125": "-0.75", "0.5": "-3", "2": "1"}
        exposure = page.tree()["film"]["exposure"]
        assert exposure == {"keys": keys, "ease": "linear"} and list(exposure["keys"]) == list(keys)
        page.click(f"{field('film.exposure')} .revert")
        assert "film" not in page.tree()

        page.click('[aria-label="New layer"]')
        page.click('[data-name="ember-tree"]')
        page.says("#inspector h2", "embers")
        page.type(f"{field('layers/embers/turn')} input", "20")
        Select(page.find(f"{field('layers/embers/draw')} select")).select_by_value("lines")
        Select(page.find(f"{field('layers/embers/method')} select")).select_by_value("ember-cubic")
        page.click('[aria-label="Hide embers"]')
        layer = page.tree()["layers"]["embers"]
        assert layer == {"method": "ember-cubic", "draw": "lines", "visible": "no"}
        page.click('[aria-label="Remove embers"]')
        assert list(page.tree()["layers"]) == [name]

        Path("scene.yaml").write_text('"<b>bold</b>": 1')
        page.says("#trouble", "unknown key '<b>bold</b>'")
        assert not page.all("b, nav img, aside img") and page.picture().any()
        Path("scene.yaml").write_text(SCENE + "seed: 77\n")
        page.says("#notice", "reloaded")
        assert page.find(f"{field('seed')} input").get_attribute("value") == "77"


def test_the_gallery_and_every_panel_by_keyboard(browser):
    with opened(browser) as page:
        page.press("/", "field of", Keys.ENTER, Keys.ARROW_UP, Keys.ARROW_UP)
        assert page.tree()["camera"]["fov"] == "32"
        page.press(Keys.ESCAPE, "g")
        page.find('.card[data-name="ember-tree"]').send_keys(Keys.ENTER)
        page.find(".question .primary").send_keys(Keys.ENTER)
        page.says("#name", "ember-tree.yaml")
        page.control("s")
        page.type(".question input", "sparks")
        page.says("#saved", "Saved")
        assert Path("sparks.yaml").read_text() == run("scenes ember-tree").stdout

        shown = set()
        for _ in range(5):
            page.press("]")
            script = "return [...document.querySelectorAll('.field')].map((f) => f.dataset.id)"
            shown |= set(browser.execute_script(script))
        assert shown == {row["key"] for row in page.session.call("schema")["rows"]} - {"version"}


def test_a_simulation_that_fails_leaves_a_picture_and_can_be_undone(browser):
    text = SCENE.replace(
        "resolution: 0.3", "resolution: 0.4, wind: [5, 0, 0], eddy_viscosity: 0.02"
    )
    with opened(browser, text=text) as page:
        good = page.picture()
        page.press("/", "courant", Keys.ENTER, "2", Keys.ENTER)
        page.says(f"{field('air.courant')} .complaint", "unstable")
        assert page.picture().any()
        page.control("z")
        assert same(page.picture(), good) and not page.find("#trouble").is_displayed()
