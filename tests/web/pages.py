PHONE = {"width": 390, "height": 720}


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"] and not page.locator("img").count()


def is_in_sight(element):
    element.wait_for()
    box = element.bounding_box()
    return 0 <= box["y"] <= PHONE["height"] - box["height"]
