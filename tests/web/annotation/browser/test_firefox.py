import shutil

import pytest

webdriver = pytest.importorskip("selenium.webdriver")
WebDriverWait = pytest.importorskip("selenium.webdriver.support.wait").WebDriverWait
KEYS = webdriver.Keys


@pytest.fixture
def firefox():
    browser, driver = shutil.which("firefox-esr"), shutil.which("geckodriver")
    if not (browser and driver):
        pytest.skip("firefox-esr or geckodriver is not on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as started:
        yield started


def test_keys_and_slow_clicks_in_firefox(make_project, serve, link, firefox, saved):
    project = make_project(sentences=2)

    def find(xpath):
        return WebDriverWait(firefox, 30, 0.05).until(
            lambda _: firefox.find_element("xpath", xpath)
        )

    def hands():
        return webdriver.ActionChains(firefox, duration=50)

    def click(xpath, times=1):
        chain = hands().move_to_element(find(xpath))
        for _ in range(times):
            chain.click_and_hold().pause(0.1).release().pause(0.05)
        chain.perform()

    def look(done):
        find(f"//*[@aria-busy='false']//*[contains(., '{done} of 4 done')]")

    firefox.get(link(serve(project), delay=0.3).url)
    find("//form//input").send_keys("ada", KEYS.ENTER)
    look(done=0)
    hands().send_keys("y1co", KEYS.ENTER, "what was approved", KEYS.ENTER).perform()
    find("//button[@class='question'][.='What was approved?']")
    click("//span[.='new']"), click("//button[text()='Save and next']")
    find("//*[@role='alert'][contains(., 'last word')]")
    click("//span[.='bridge']")
    firefox.refresh()
    look(done=0)
    hands().send_keys("vendorse").perform()
    click("//button[text()='Save and next']", times=2)
    look(done=1)
    hands().send_keys("n").pause(0.15).send_keys("n").perform()
    look(done=2)
    assert saved(project) == {
        ("ada", "endorse"): {"Who endorsed something?": [(1, 2)], "What was endorsed?": [(6, 8)]},
        ("ada", "inspect"): False,
    }
