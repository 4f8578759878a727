"""TVs of 2021 have Chromium 76, and old iPhones Safari 13. Nothing that the pages load may need more."""

import re
from pathlib import Path

import pytest

from tracker import web

STATIC = sorted(Path(web.__file__).with_name("static").iterdir())
TOO_NEW = {
    ".js": {
        r"\?\.(?!\d)": "a?.b",
        r"\?\?": "a ?? b",
        r"(\|\||&&)=": "a ||= b",
        r"\.(replaceChildren|replaceAll|at|findLast\w*|toSorted|toReversed|hasOwn|any|groupBy)\(": "a.at(-1)",
        r"\b(structuredClone|WeakRef|BigInt|AbortSignal\.\w+|requestSubmit|showModal)\b": "structuredClone(a)",
        r"(?<!window\.)\bResizeObserver\b": "new ResizeObserver(f)",
        r"\(\?<[=!]": "/(?<=a)b/",
        r"\bthis\.#|^\s*static \w+ =": "this.#a",
        r"^(const \w+ = )?await\b": "await a",
        r":(is|has|where)\(": "find('a:has(b)')",
    },
    ".css": {
        r"(?<![\w-])(inset|aspect-ratio|accent-color|translate|rotate|scale|container[\w-]*)\s*:": "a { inset: 0 }",
        r"(margin|padding|border|inset)-(inline|block)\s*:": "a { margin-inline: 0 }",
        r"(?<![\w-])(row-)?gap\s*:": "a { gap: 0 }",
        r":(is|has|where)\(|:not\([^)]*,": "a:not(b, c) {}",
        r"(?<![\w-])(min|max|clamp|color-mix|oklch|light-dark)\(": "a { top: min(1px, 1vw) }",
        r"\d[dsl]v[hw]\b|\dcq\w+": "a { top: 1dvh }",
        r"@(layer|container|property)|&": "@layer a;",
        r"overflow-wrap:\s*anywhere|overflow:\s*clip": "a { overflow: clip }",
    },
}


def too_new(text, suffix):
    code = re.sub(r"/\*.*?\*/|^\s*//[^\n]*", "", text, flags=re.DOTALL | re.MULTILINE)
    return [found[0] for pattern in TOO_NEW[suffix] for found in re.finditer(pattern, code, re.MULTILINE)]


@pytest.mark.parametrize("path", STATIC, ids=lambda path: path.name)
def test_no_script_or_style_is_too_new(path):
    assert too_new(path.read_text("utf-8"), path.suffix) == []


def test_each_pattern_finds_its_example():
    for patterns in TOO_NEW.values():
        assert all(re.search(pattern, example) for pattern, example in patterns.items())
