from playwright.sync_api import expect

from tests.support.server import PASSWORD

expect.set_options(timeout=20_000)


def press_and_load(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def fill_in_sign_in(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()


def press_alone_and_load(page, key):
    """Press a key that decides, after the pause that the console asks for."""
    page.wait_for_timeout(1100)
    press_and_load(page, key)
